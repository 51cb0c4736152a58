#pragma once

#include <cstdint>
#include <limits>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "workloads/rbf/cases/lapack_solver.hpp"
#include "workloads/rbf/reference/verify.hpp"

namespace gpuqual::rbf::testbed {

using Metrics = std::set<std::string>;

/// A problem that is solved correctly on the host. A test may corrupt its results before they are checked.
struct SolvedProblem {
  SolvedProblem(const Geometry& geometry, const Problem& wanted) : problem(wanted), dataset(geometry, 7) {
    problem.dimensions = static_cast<int>(geometry.sides.size());
    problem.nodes = geometry.nodes();
    problem.points = geometry.points;
    for (std::uint64_t index = 0; index < problem.points; ++index) {
      const auto point = dataset.point(index);
      points.insert(points.end(), point.begin(), point.begin() + problem.dimensions);
    }
    neighbours.resize(problem.points * k());
    weights.resize(neighbours.size());
    multipliers.resize(problem.points * terms());
    status.resize(problem.points);
    const auto point_at = [&](std::uint64_t index) { return dataset.point(index); };
    find_rows(dataset.tree(), point_at, problem.points, k(), neighbours.data());
    solve();
  }

  [[nodiscard]] std::size_t k() const { return static_cast<std::size_t>(problem.neighbours); }
  [[nodiscard]] std::size_t terms() const { return static_cast<std::size_t>(polynomial_terms(problem)); }
  std::span<std::int32_t> neighbours_of(std::size_t point) { return std::span(neighbours).subspan(point * k(), k()); }
  std::span<double> weights_of(std::size_t point) { return std::span(weights).subspan(point * k(), k()); }
  Stencils stencils() { return {neighbours.data(), weights.data(), status.data(), multipliers.data()}; }

  /// Solves again, with the current neighbours.
  void solve() {
    solve_with_lapack(problem, dataset.nodes(), {points.data(), problem.points, dataset.nodes().dimensions},
                      stencils());
  }

  void declare_singular(std::size_t point) {
    status.at(point) = Status::singular;
    for (auto& weight : weights_of(point)) weight = std::numeric_limits<double>::quiet_NaN();
  }

  Verification verification() {
    Verifier verifier(problem, dataset, {});
    verifier.check({.first = 0, .count = problem.points, .rows = stencils()});
    return verifier.verification();
  }

  Problem problem;
  Dataset dataset;
  std::vector<double> points, weights, multipliers;
  std::vector<std::int32_t> neighbours;
  std::vector<Status> status;
};

inline Metrics failures(const Verification& verification) {
  Metrics failed;
  for (const auto& check : verification.checks) {
    if (!passes(check)) failed.insert(check.metric);
  }
  return failed;
}

inline Metrics failures(SolvedProblem& sample) { return failures(sample.verification()); }

}  // namespace gpuqual::rbf::testbed
