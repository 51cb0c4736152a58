#include "workloads/rbf/reference/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <string>

#include "util/parallel.hpp"
#include "workloads/common/reference/openblas.hpp"
#include "workloads/rbf/reference/tolerances.hpp"

namespace gpuqual::rbf::testbed {
namespace {

/// The same on every machine, so that a verdict does not depend on its speed.
std::uint64_t sample_stride(const Problem& problem) {
  constexpr std::uint64_t affordable_cost = 1'000'000'000;
  // Calls to OpenBLAS queue for one lock, however small their matrices.
  constexpr std::uint64_t most_samples = 100'000;
  const auto samples = std::min(most_samples, affordable_cost / Reference::cost(problem));
  // An odd stride visits every position in a warp or a block.
  return ((problem.points + samples - 1) / samples) | 1U;
}

std::uint64_t cost_of_a_point(const Examination& exam) {
  const auto k = static_cast<std::uint64_t>(exam.problem.neighbours);
  const auto search = 100 + 20 * k;
  if (!exam.has_weights) return search;
  return search + k * k / 2 + Reference::cost(exam.problem) / exam.sample_stride;
}

void add(Verification& verdict, const Check& check, std::uint64_t point) {
  verdict.checks.push_back(check);
  if (!passes(check) && point != no_point) verdict.observations[check.metric + "_point"] = std::to_string(point);
}

void add(Verification& verdict, const char* metric, const Worst& worst, double limit) {
  if (worst.point != no_point) add(verdict, {.metric = metric, .value = worst.value, .limit = limit}, worst.point);
}

void forbid(Verification& verdict, const char* metric, const Count& count) {
  add(verdict, {.metric = metric, .value = static_cast<double>(count.points)}, count.first);
}

}  // namespace

Judge::Judge(const Problem& problem, Scene& scene, Outputs outputs)
    : exam_{.problem = problem,
            .scene = &scene,
            .tree = outputs.neighbours ? &scene.tree() : nullptr,
            .has_weights = outputs.weights,
            .sample_stride = sample_stride(problem)} {
  make_openblas_serial();
}

void Judge::examine(const Chunk& chunk) {
  if (chunk.first != examined_ || chunk.count > exam_.problem.points - examined_) {
    throw Error(fmt::format("a chunk has {} points from point {}, but the next is point {} of {}", chunk.count,
                            chunk.first, examined_, exam_.problem.points));
  }
  // Once the case has failed for its retries, factoring millions more of them would only delay saying so.
  exam_.examines_retries = findings_.needless_retries.points == 0 && retried_share() <= limits::retried_share;
  std::mutex merging;
  parallel_for(chunk.count, cost_of_a_point(exam_), [&](std::uint64_t begin, std::uint64_t end) {
    const auto found = Verifier(exam_, chunk).examine(begin, end);
    const std::scoped_lock lock(merging);
    findings_.merge(found);
  });
  examined_ += chunk.count;
}

/// An explicit inverse is expected to give up on every ill-conditioned stencil.
double Judge::retried_share() const {
  if (exam_.problem.method == Method::inverse) return 0;
  return static_cast<double>(findings_.retried.points) / static_cast<double>(exam_.problem.points);
}

Verification Judge::verdict() const {
  Verification verdict;
  forbid(verdict, "points_missing", {.points = exam_.problem.points - examined_, .first = examined_});
  forbid(verdict, "wrong_neighbours", findings_.wrong_neighbours);
  if (exam_.has_weights) add_weight_checks(verdict);
  return verdict;
}

void Judge::add_weight_checks(Verification& verdict) const {
  const auto& found = findings_;
  add(verdict, "backward_error", found.backward_error, limits::backward_error);
  add(verdict, "inverse_error", found.inverse_error, limits::inverse_error);
  add(verdict, "residual", found.residual, limits::residual);
  if (exam_.problem.polynomial != Polynomial::none) {
    add(verdict, "polynomial_error", found.polynomial_error, limits::polynomial_error);
  }
  add(verdict, "weight_error", found.weight_error, limits::weight_error);
  forbid(verdict, "bad_status", found.bad_status);
  forbid(verdict, "false_singular", found.false_singular);
  forbid(verdict, "missed_singular", found.missed_singular);
  forbid(verdict, "singular_not_nan", found.singular_not_nan);
  forbid(verdict, "needless_retries", found.needless_retries);
  if (exam_.problem.method != Method::inverse) {
    add(verdict, {.metric = "retried_share", .value = retried_share(), .limit = limits::retried_share},
        found.retried.first);
  }

  verdict.observations["solved"] = std::to_string(found.solved.points);
  verdict.observations["solved_again"] = std::to_string(found.solved_again.points);
  verdict.observations["singular"] = std::to_string(found.singular.points);
  verdict.observations["weights_compared"] = std::to_string(found.compared.points);
}

Check check_workspace(std::uint64_t workspace_bytes, const Problem& problem) {
  const auto excess = workspace_bytes - std::min<std::uint64_t>(workspace_bytes, problem.budget_bytes);
  return {.metric = "bytes_over_budget", .value = static_cast<double>(excess)};
}

}  // namespace gpuqual::rbf::testbed
