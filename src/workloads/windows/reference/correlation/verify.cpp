#include "workloads/windows/reference/correlation/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "workloads/windows/reference/correlation/tolerances.hpp"
#include "workloads/windows/reference/correlation/tracking.hpp"
#include "workloads/windows/reference/correlation/window_check.hpp"

namespace gpuqual::windows {
namespace {

constexpr std::array status_names{"found", "blank", "not_finite", "on_border"};

std::vector<Ruling> rule_on_all(const Problem& problem, ImagePair images, std::span<const Origin> origins,
                                std::span<const Vector> vectors) {
  const auto lanes = lanes_for(problem.window, origins.size());
  std::vector<PlaneReference> references;
  references.reserve(lanes);
  while (references.size() < lanes) references.emplace_back(problem);
  std::vector<Ruling> rulings(origins.size());
  share_windows(lanes, origins.size(), [&](std::size_t lane, std::size_t index) {
    rulings[index] = rule_on(references[lane].correlate(images, origins[index]), vectors[index],
                             limits::displacement_px(problem.precision));
  });
  return rulings;
}

bool has_stray_numbers(const Vector& vector) {
  return vector.status != Status::found &&
         !(std::isnan(vector.dx) && std::isnan(vector.dy) && std::isnan(vector.height));
}

std::string text_of(const Vector& vector) {
  const auto status = static_cast<std::uint64_t>(vector.status);
  const auto name = status < status_names.size() ? status_names.at(status) : fmt::format("status {:#x}", status);
  return fmt::format("{} (dx {:.12g}, dy {:.12g}, height {:.12g})", name, vector.dx, vector.dy, vector.height);
}

void add_checks(const Problem& problem, std::span<const Origin> origins, std::span<const Vector> vectors,
                std::span<const Ruling> rulings, Verification& verdict) {
  Check statuses{.metric = "wrong_status"};
  Check strays{.metric = "no_vector_not_nan"};
  Check displacement{.metric = "displacement_error", .limit = limits::displacement_px(problem.precision)};
  Check height{.metric = "height_error", .limit = limits::height_error};
  bool all_right = true;
  for (std::size_t index = 0; index < rulings.size(); ++index) {
    const auto& ruling = rulings[index];
    if (ruling.wrong_status) ++statuses.value;
    if (has_stray_numbers(vectors[index])) ++strays.value;
    displacement.value = std::max(displacement.value, ruling.displacement_error_px);
    height.value = std::max(height.value, ruling.height_error);
    if (!all_right || (passes(statuses) && passes(strays) && passes(displacement) && passes(height))) continue;
    all_right = false;
    verdict.observations["first_wrong_window"] =
        fmt::format("{} at row {}, column {} is {}, and the reference has {}", index, origins[index].row,
                    origins[index].column, text_of(vectors[index]), text_of(ruling.reference));
  }
  verdict.checks = {statuses, strays, displacement, height};
}

void add_counts(std::span<const Vector> vectors, std::span<const Ruling> rulings, Observations& observations) {
  for (std::uint64_t status = 0; const auto* name : status_names) {
    observations[name] = std::to_string(std::ranges::count(vectors, static_cast<Status>(status++), &Vector::status));
  }
  observations["tied"] = std::to_string(std::ranges::count_if(rulings, &Ruling::tied));
  observations["doubtful"] = std::to_string(std::ranges::count_if(rulings, &Ruling::doubtful));
}

}  // namespace

Verification judge_vectors(const Problem& problem, const Flow& flow, ImagePair images, std::span<const Origin> origins,
                           std::span<const Vector> vectors) {
  if (origins.empty() || origins.size() != vectors.size()) {
    throw Error(fmt::format("judging needs a vector for each window and at least one, not {} for {}", vectors.size(),
                            origins.size()));
  }
  const auto rulings = rule_on_all(problem, images, origins, vectors);
  Verification verdict;
  add_checks(problem, origins, vectors, rulings, verdict);
  add_counts(vectors, rulings, verdict.observations);
  if (flow.scene == Scene::particles) judge_tracking(problem, flow, origins, vectors, rulings, verdict);
  return verdict;
}

std::uint64_t judging_bytes(const Problem& problem, std::uint64_t windows) {
  // Drawing needs only its threads' stacks. The tracking checks sort a tile for each window.
  return PlaneReference::bytes(problem, lanes_for(problem.window, windows)) +
         windows * (sizeof(Ruling) + sizeof(Origin));
}

}  // namespace gpuqual::windows
