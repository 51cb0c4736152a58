#include "workloads/rbf/reference/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "workloads/common/reference/openblas.hpp"
#include "workloads/rbf/reference/tolerances.hpp"

namespace gpuqual::rbf::testbed {
namespace {

/// The stride depends only on the problem, so that the verdict does not depend on the machine's speed.
std::uint64_t sample_stride(const Problem& problem) {
  constexpr std::uint64_t affordable_cost = 1'000'000'000;
  // Calls to OpenBLAS queue for one lock, however small their matrices.
  constexpr std::uint64_t most_samples = 100'000;
  const auto samples = std::min(most_samples, affordable_cost / Reference::cost(problem));
  // An odd stride visits every position in a warp or a block.
  return ((problem.points + samples - 1) / samples) | 1U;
}

std::uint64_t cost_per_point(const CheckSettings& settings) {
  const auto k = static_cast<std::uint64_t>(settings.problem.neighbours);
  const auto search = 100 + 20 * k;
  if (!settings.has_weights) return search;
  return search + k * k / 2 + Reference::cost(settings.problem) / settings.sample_stride;
}

void add(Verification& verification, const Check& check, std::uint64_t point) {
  verification.checks.push_back(check);
  if (!passes(check) && point != no_point) verification.observations[check.metric + "_point"] = std::to_string(point);
}

void add(Verification& verification, const char* metric, const Worst& worst, double limit) {
  if (worst.point != no_point) add(verification, {.metric = metric, .value = worst.value, .limit = limit}, worst.point);
}

void add_count(Verification& verification, const char* metric, const Count& count) {
  add(verification, {.metric = metric, .value = static_cast<double>(count.points)}, count.first);
}

}  // namespace

ChunkLayout chunk_layout(const Problem& problem, Outputs outputs) {
  const auto k = static_cast<std::uint64_t>(problem.neighbours);
  const auto terms = static_cast<std::uint64_t>(polynomial_terms(problem));
  if (!outputs.weights) return {{k * sizeof(std::int32_t), 0, 0, 0}, chunk_bytes};
  return {{k * sizeof(std::int32_t), k * sizeof(double), terms * sizeof(double), sizeof(Status)}, chunk_bytes};
}

Chunk stencils_in(HostChunk& chunk) {
  return {.first = chunk.first,
          .count = chunk.count,
          .rows = {.neighbours = chunk.rows<std::int32_t>(0),
                   .weights = chunk.rows<double>(1),
                   .status = chunk.rows<Status>(3),
                   .multipliers = chunk.rows<double>(2)}};
}

Verifier::Verifier(const Problem& problem, Dataset& dataset, Outputs outputs)
    : settings_{.problem = problem,
                .dataset = &dataset,
                .tree = outputs.neighbours ? &dataset.tree() : nullptr,
                .has_weights = outputs.weights,
                .sample_stride = sample_stride(problem)} {
  make_openblas_serial();
}

void Verifier::check(const Chunk& chunk) {
  if (chunk.first != checked_ || chunk.count > settings_.problem.points - checked_) {
    throw Error(fmt::format("a chunk has {} points from point {}, but the next is point {} of {}", chunk.count,
                            chunk.first, checked_, settings_.problem.points));
  }
  // Once the case has failed because of its retries, factoring millions more of them would only delay the result.
  settings_.checks_retries = findings_.needless_retries.points == 0 && retried_share() <= tolerances::retried_share;
  check_in_parallel(chunk.count, cost_per_point(settings_), findings_, [&](std::uint64_t begin, std::uint64_t end) {
    return StencilChecker(settings_, chunk).check(begin, end);
  });
  checked_ += chunk.count;
}

ChunkedVerifier Verifier::in_chunks() {
  return {chunk_layout(settings_.problem, {.weights = settings_.has_weights}),
          [this](HostChunk& chunk) { check(stencils_in(chunk)); }};
}

/// Retries do not count for an explicit inverse, which is expected to give up on every ill-conditioned stencil.
double Verifier::retried_share() const {
  if (settings_.problem.method == Method::inverse) return 0;
  return static_cast<double>(findings_.retried.points) / static_cast<double>(settings_.problem.points);
}

Verification Verifier::verification() const {
  Verification verification;
  add_count(verification, "points_missing", {.points = settings_.problem.points - checked_, .first = checked_});
  add_count(verification, "wrong_neighbours", findings_.wrong_neighbours);
  if (settings_.has_weights) add_weight_checks(verification);
  return verification;
}

void Verifier::add_weight_checks(Verification& verification) const {
  const auto& found = findings_;
  add(verification, "backward_error", found.backward_error, tolerances::backward_error);
  add(verification, "inverse_error", found.inverse_error, tolerances::inverse_error);
  add(verification, "residual", found.residual, tolerances::residual);
  if (settings_.problem.polynomial != Polynomial::none) {
    add(verification, "polynomial_error", found.polynomial_error, tolerances::polynomial_error);
  }
  add(verification, "weight_error", found.weight_error, tolerances::weight_error);
  add_count(verification, "bad_status", found.bad_status);
  add_count(verification, "false_singular", found.false_singular);
  add_count(verification, "missed_singular", found.missed_singular);
  add_count(verification, "singular_not_nan", found.singular_not_nan);
  add_count(verification, "needless_retries", found.needless_retries);
  if (settings_.problem.method != Method::inverse) {
    add(verification, {.metric = "retried_share", .value = retried_share(), .limit = tolerances::retried_share},
        found.retried.first);
  }

  verification.observations["solved"] = std::to_string(found.solved.points);
  verification.observations["solved_again"] = std::to_string(found.solved_again.points);
  verification.observations["singular"] = std::to_string(found.singular.points);
  verification.observations["weights_compared"] = std::to_string(found.compared.points);
}

Check check_workspace(std::uint64_t workspace_bytes, const Problem& problem) {
  const auto excess = workspace_bytes - std::min<std::uint64_t>(workspace_bytes, problem.budget_bytes);
  return {.metric = "bytes_over_budget", .value = static_cast<double>(excess)};
}

}  // namespace gpuqual::rbf::testbed
