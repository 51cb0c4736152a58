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

std::vector<WindowCheck> check_all_windows(const Problem& problem, ImagePair images, std::span<const Origin> origins,
                                           std::span<const Vector> vectors) {
  const auto threads = threads_for_windows(problem.window, origins.size());
  std::vector<PlaneReference> references;
  references.reserve(threads);
  while (references.size() < threads) references.emplace_back(problem);
  std::vector<WindowCheck> window_checks(origins.size());
  for_each_window(threads, origins.size(), [&](std::size_t thread, std::size_t index) {
    window_checks[index] = check_window(references[thread].correlate(images, origins[index]), vectors[index],
                                        tolerances::displacement_px(problem.precision));
  });
  return window_checks;
}

bool has_numbers_without_vector(const Vector& vector) {
  return vector.status != Status::found &&
         !(std::isnan(vector.dx) && std::isnan(vector.dy) && std::isnan(vector.height));
}

std::string text_of(const Vector& vector) {
  const auto status = static_cast<std::uint64_t>(vector.status);
  const auto name = status < status_names.size() ? status_names.at(status) : fmt::format("status {:#x}", status);
  return fmt::format("{} (dx {:.12g}, dy {:.12g}, height {:.12g})", name, vector.dx, vector.dy, vector.height);
}

void add_checks(const Problem& problem, std::span<const Origin> origins, std::span<const Vector> vectors,
                std::span<const WindowCheck> window_checks, Verification& verification) {
  Check statuses{.metric = "wrong_status"};
  Check strays{.metric = "no_vector_not_nan"};
  Check displacement{.metric = "displacement_error", .limit = tolerances::displacement_px(problem.precision)};
  Check height{.metric = "height_error", .limit = tolerances::height_error};
  bool all_right = true;
  for (std::size_t index = 0; index < window_checks.size(); ++index) {
    const auto& window_check = window_checks[index];
    if (window_check.wrong_status) ++statuses.value;
    if (has_numbers_without_vector(vectors[index])) ++strays.value;
    displacement.value = std::max(displacement.value, window_check.displacement_error_px);
    height.value = std::max(height.value, window_check.height_error);
    if (!all_right || (passes(statuses) && passes(strays) && passes(displacement) && passes(height))) continue;
    all_right = false;
    verification.observations["first_wrong_window"] =
        fmt::format("{} at row {}, column {} is {}, and the reference has {}", index, origins[index].row,
                    origins[index].column, text_of(vectors[index]), text_of(window_check.reference));
  }
  verification.checks = {statuses, strays, displacement, height};
}

void add_counts(std::span<const Vector> vectors, std::span<const WindowCheck> window_checks,
                Observations& observations) {
  for (std::uint64_t status = 0; const auto* name : status_names) {
    observations[name] = std::to_string(std::ranges::count(vectors, static_cast<Status>(status++), &Vector::status));
  }
  observations["tied"] = std::to_string(std::ranges::count_if(window_checks, &WindowCheck::tied));
  observations["doubtful"] = std::to_string(std::ranges::count_if(window_checks, &WindowCheck::doubtful));
}

}  // namespace

Verification verify_vectors(const Problem& problem, const Flow& flow, ImagePair images, std::span<const Origin> origins,
                            std::span<const Vector> vectors) {
  if (origins.empty() || origins.size() != vectors.size()) {
    throw Error(
        fmt::format("verification needs at least one window and a vector for each, but got {} vectors for {} windows",
                    vectors.size(), origins.size()));
  }
  const auto window_checks = check_all_windows(problem, images, origins, vectors);
  Verification verification;
  add_checks(problem, origins, vectors, window_checks, verification);
  add_counts(vectors, window_checks, verification.observations);
  if (flow.scene == Scene::particles) add_tracking_checks(problem, flow, origins, vectors, window_checks, verification);
  return verification;
}

std::uint64_t verify_vectors_bytes(const Problem& problem, std::uint64_t windows) {
  // Drawing the images uses only stack memory. The tracking checks store one tile position for each window.
  return PlaneReference::bytes(problem, threads_for_windows(problem.window, windows)) +
         windows * (sizeof(WindowCheck) + sizeof(Origin));
}

}  // namespace gpuqual::windows
