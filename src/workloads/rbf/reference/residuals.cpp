#include "workloads/rbf/reference/residuals.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "workloads/common/reference/vectorised.hpp"

namespace gpuqual::rbf::testbed {
namespace {

constexpr auto lanes = ResidualMeter::lanes;
using Lanes = ResidualMeter::Lanes;
using Batch = ResidualMeter::Batch;

struct Sums {
  Lanes residual, matrix, solution, right_side, reproduction, closest_pair;
};

inline double squared_distance(const std::array<Lanes, 3>& a, const std::array<Lanes, 3>& b, std::size_t lane) {
  return squared_length(a[0][lane] - b[0][lane], a[1][lane] - b[1][lane], a[2][lane] - b[2][lane]);
}

/// std::min and std::max return references, which keeps a loop from being vectorised.
inline double least(double a, double b) { return a < b ? a : b; }
inline double most(double a, double b) { return a > b ? a : b; }

/// Starts each residual from b. The nearest nodes' terms then cancel most of it, so the many later terms round little.
GPUQUAL_VECTORISED void start_rows(Batch& batch, Sums& sums) {
  const double shape = batch.shape;
  for (auto& row : batch.rows) {
#pragma omp simd
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      row.residual[lane] = std::sqrt(squared_distance(row.node, batch.point, lane) + shape);
      row.sum[lane] = 0;
      sums.right_side[lane] += row.residual[lane];
      sums.solution[lane] += std::abs(row.weight[lane]);
    }
  }
}

/// Subtracts A times the weights. Each entry of A is computed once, and used for both its row and its column.
GPUQUAL_VECTORISED void subtract_basis(Batch& batch, Sums& sums) {
  const double shape = batch.shape;
  const double diagonal = std::sqrt(shape);
  Lanes closest;
  closest.fill(std::numeric_limits<double>::infinity());
  for (auto next = batch.rows.begin(); next != batch.rows.end(); ++next) {
    auto row = *next;
    for (auto other = batch.rows.begin(); other != next; ++other) {
#pragma omp simd
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const double distance = squared_distance(row.node, other->node, lane);
        const double entry = std::sqrt(distance + shape);
        closest[lane] = least(closest[lane], distance);
        row.residual[lane] -= entry * other->weight[lane];
        other->residual[lane] -= entry * row.weight[lane];
        row.sum[lane] += entry;
        other->sum[lane] += entry;
      }
    }
#pragma omp simd
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      next->residual[lane] = row.residual[lane] - diagonal * row.weight[lane];
      next->sum[lane] = row.sum[lane] + diagonal;
    }
  }
  sums.closest_pair = closest;
}

/// Subtracts the terms of one column of P, and of the same row of its transpose.
GPUQUAL_VECTORISED void subtract_term(Batch& batch, std::size_t term, Sums& sums) {
  constexpr Lanes zeros{};
  constexpr Lanes ones{1, 1, 1, 1, 1, 1, 1, 1};
  const Lanes& centre = term == 0 ? zeros : batch.point[term - 1];
  const Lanes& multiplier = batch.multipliers[term];
  Lanes residual = term == 0 ? ones : zeros;
  Lanes error = term == 0 ? ones : centre;
  Lanes sum{};
  for (auto& row : batch.rows) {
    const Lanes& monomial = term == 0 ? ones : row.node[term - 1];
#pragma omp simd
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const double entry = monomial[lane] - centre[lane];
      row.residual[lane] -= entry * multiplier[lane];
      row.sum[lane] += std::abs(entry);
      residual[lane] -= entry * row.weight[lane];
      sum[lane] += std::abs(entry);
      error[lane] -= monomial[lane] * row.weight[lane];
    }
  }
#pragma omp simd
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    sums.residual[lane] += std::abs(residual[lane]);
    sums.matrix[lane] = most(sums.matrix[lane], sum[lane]);
    sums.solution[lane] += std::abs(multiplier[lane]);
    sums.right_side[lane] += term == 0 ? 1 : 0;
    sums.reproduction[lane] = most(sums.reproduction[lane], std::abs(error[lane]) / (1 + std::abs(centre[lane])));
  }
}

/// M is symmetric, so the sums of its rows give its 1-norm.
GPUQUAL_VECTORISED void finish_rows(const Batch& batch, Sums& sums) {
  for (const auto& row : batch.rows) {
#pragma omp simd
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      sums.residual[lane] += std::abs(row.residual[lane]);
      sums.matrix[lane] = most(sums.matrix[lane], row.sum[lane]);
    }
  }
}

}  // namespace

ResidualMeter::ResidualMeter(const Problem& problem)
    : batch_{.shape = problem.shape,
             .terms = static_cast<std::size_t>(polynomial_terms(problem)),
             .rows = std::vector<Row>(static_cast<std::size_t>(problem.neighbours))} {}

void ResidualMeter::load(std::size_t lane, const Point& point, std::span<const Point> nodes, const double* weights,
                         const double* multipliers) {
  for (std::size_t axis = 0; axis < 3; ++axis) batch_.point[axis][lane] = point[axis];
  for (std::size_t term = 0; term < batch_.terms; ++term) batch_.multipliers[term][lane] = multipliers[term];
  for (std::size_t j = 0; j < nodes.size(); ++j) {
    for (std::size_t axis = 0; axis < 3; ++axis) batch_.rows[j].node[axis][lane] = nodes[j][axis];
    batch_.rows[j].weight[lane] = weights[j];
  }
}

std::array<Residuals, lanes> ResidualMeter::measure() {
  Sums sums{};
  start_rows(batch_, sums);
  subtract_basis(batch_, sums);
  for (std::size_t term = 0; term < batch_.terms; ++term) subtract_term(batch_, term, sums);
  finish_rows(batch_, sums);
  std::array<Residuals, lanes> all;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    all[lane] = {.residual = sums.residual[lane],
                 .matrix = sums.matrix[lane],
                 .solution = sums.solution[lane],
                 .right_side = sums.right_side[lane],
                 .reproduction = sums.reproduction[lane],
                 .closest_pair = sums.closest_pair[lane]};
  }
  return all;
}

}  // namespace gpuqual::rbf::testbed
