#pragma once

#include "workloads/common/kernels/warp.cuh"
#include "workloads/rbf/kernels/basis.cuh"

// The full system, for the methods that pivot. P has a column for each term of the polynomial.
//
//     [ A   P ] [ weights     ]   [ A(., p)   ]
//     [ P'  0 ] [ multipliers ] = [ 1 0 ... 0 ]
namespace gpuqual::rbf {

/// Returns the position of a site. Sites 0 to k - 1 are the nodes of a point's stencil, and site k is the point itself.
__device__ inline double3 site_position(const Batch& batch, std::uint64_t point, int site) {
  return site < batch.system.k ? neighbour_position(batch, point, site) : point_position(batch, point);
}

/// One point's system, assembled on demand from its k + 1 sites. The right-hand side is column `order()`.
struct FullSystem {
  const System& system;
  const double3* sites;

  /// Returns an entry, with the diagonal shifted. `coincident` is set only between two different nodes.
  __device__ Basis entry(int row, int column) const {
    const int k = system.k;
    const int site = column == system.order() ? k : column;
    const bool column_is_term = column >= k && column < system.order();
    if (row >= k) return {column_is_term ? 0 : term(row - k, site), false};
    if (column_is_term) return {term(column - k, row), false};
    if (row == column) return {system.diagonal - system.shift, false};
    const auto basis = multiquadric(system, sites[row] - sites[site]);
    return {basis.value, basis.coincident && column < k};
  }

  __device__ double term(int index, int site) const {
    return index == 0 ? 1 : along(sites[site] - sites[system.k], index - 1);
  }

  // All lanes of a warp must call the functions below together.

  /// Returns the size of a solution, as rules.hpp defines it.
  __device__ static double size_of(const System& system, const double* solution) {
    double size = 0;
    for (int row = lane(); row < system.order(); row += warp_size) size += row == system.k ? 0 : fabs(solution[row]);
    return warp_sum(size);
  }

  __device__ bool has_small_residual(const double* solution) const {
    double residual = 0;
    double right_side = 0;
    for (int row = lane(); row < system.order(); row += warp_size) {
      double left = entry(row, system.order()).value;
      right_side += fabs(left);
      for (int column = 0; column < system.order(); ++column) left -= entry(row, column).value * solution[column];
      residual += fabs(left);
    }
    return size_of(system, solution) <= max_solution_size &&
           warp_sum(residual) <= accepted_residual * warp_sum(right_side);
  }
};

/// All lanes of a warp must call this together. If `solution` is null, it writes NaN.
__device__ inline void write_solution(const Batch& batch, std::uint64_t point, const double* solution) {
  const auto& system = batch.system;
  for (int row = lane(); row < system.order(); row += warp_size) {
    const double value = solution == nullptr ? NAN : solution[row];
    if (row < system.k) {
      batch.stencils.weights[point * system.k + row] = value;
    } else if (batch.stencils.multipliers != nullptr) {
      batch.stencils.multipliers[point * system.terms + row - system.k] = value;
    }
  }
}

}  // namespace gpuqual::rbf
