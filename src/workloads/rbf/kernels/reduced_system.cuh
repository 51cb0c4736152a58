#pragma once

#include "workloads/common/kernels/warp.cuh"
#include "workloads/rbf/kernels/basis.cuh"

// The reduced system, which needs no pivoting.
//
// Let a(i, j) be the basis function between nodes i and j, and g(i) = a(i, 0) - a(0, 0). Take the weights as
//
//     w = (1 - t) e(0) + sum of v(j) (e(j) - e(0)),  j = 1 .. k-1,
//
// and subtract the first equation from the others. With the point p written as one more node, what is left is
//
//     [ S    B ] [ v ]   [ S(., p) ]
//     [ B'  -C ] [ y ] = [ B(p)    ]        S(i, j) = g(i) + g(j) + a(0, 0) - a(i, j).
//
// S is positive definite, since the multiquadric is conditionally negative definite. The border depends on the
// polynomial:
//
//     none       B(i) = g(i)           C = a(0, 0)    y = t
//     constant   no border                            t = 0
//     linear     B(i) = x(i) - x(0)    C = 0          t = 0, and -y are the multipliers of the linear term
//
// So an LDL' factorization has k-1 positive pivots and then negative ones. If the computed pivots have those signs, no
// entry has grown, and the solution is backward stable.
namespace gpuqual::rbf {

/// A node or the point, given by its offset from node 0 and its value of g.
struct alignas(16) Site {
  double3 offset;
  double g;
};

/// Returns the site for a row of S, and sets `suspect` if its node coincides with node 0.
__device__ inline Site node_site(const Batch& batch, std::uint64_t point, int row, double3 origin, bool& suspect) {
  const auto offset = neighbour_position(batch, point, row + 1) - origin;
  const auto basis = multiquadric(batch.system, offset);
  suspect |= basis.coincident;
  return {offset, basis.value - batch.system.diagonal};
}

__device__ inline Site point_site(const Batch& batch, std::uint64_t point, double3 origin) {
  const auto offset = point_position(batch, point) - origin;
  return {offset, multiquadric(batch.system, offset).value - batch.system.diagonal};
}

/// Returns S(a, b). For closely spaced nodes the subtraction of nearly equal terms is exact, so it comes first.
__device__ inline Basis reduced_entry(const System& system, const Site& a, const Site& b) {
  const auto basis = multiquadric(system, a.offset - b.offset);
  return {(system.diagonal - basis.value) + a.g + b.g, basis.coincident};
}

__device__ inline double reduced_diagonal(const System& system, const Site& site) {
  return fma(2.0, site.g, system.shift);
}

/// Returns an entry of B(site), or zero beyond its last column.
__device__ inline double border_entry(const System& system, const Site& site, int column) {
  if (column >= system.border()) return 0;
  return system.terms == 0 ? site.g : along(site.offset, column);
}

/// (B' inv(S) B + C) y = B' inv(S) S(., p) - B(p), padded to `Width` unknowns. The last column is the right-hand side.
template <int Width>
struct BorderSystem {
  double entries[Width][Width + 1] = {};

  /// On entry, `entries` must hold the products with inv(S). Returns false if a pivot is not positive.
  __device__ bool solve(const System& system, const Site& point, double (&y)[Width]) {
    bool definite = true;
#pragma unroll
    for (int row = 0; row < Width; ++row) {
      if (system.terms == 0 || row >= system.border()) entries[row][row] += system.diagonal;
      entries[row][Width] -= border_entry(system, point, row);
#pragma unroll
      for (int above = 0; above < row; ++above) {
#pragma unroll
        for (int to = above + 1; to <= Width; ++to) entries[row][to] -= entries[row][above] * entries[above][to];
      }
      definite &= entries[row][row] > 0;
      const double scale = quick_reciprocal(entries[row][row]);
#pragma unroll
      for (int to = row + 1; to <= Width; ++to) entries[row][to] *= scale;
    }
#pragma unroll
    for (int row = Width - 1; row >= 0; --row) {
      y[row] = entries[row][Width];
#pragma unroll
      for (int below = row + 1; below < Width; ++below) y[row] -= entries[row][below] * y[below];
    }
    return definite;
  }
};

/// Converts the solution of the reduced system to a point's weights, multipliers and status, and writes them.
struct RowWriter {
  const Batch& batch;
  std::uint64_t point;
  double sum = 0;
  double size = 0;
  double g_dot_v = 0;

  __device__ void add(int row, double v, double g) {
    batch.stencils.weights[point * batch.system.k + row + 1] = v;
    sum += v;
    size += fabs(v);
    g_dot_v = fma(g, v, g_dot_v);
  }

  /// Makes `conclude` leave the point `pending`.
  __device__ void mark_untrusted() { size = INFINITY; }

  /// Combines the sums of a team of lanes that have each added some rows.
  template <int Lanes>
  __device__ void sum_over() {
    sum = team_sum<Lanes>(sum);
    size = team_sum<Lanes>(size);
    if (batch.system.terms > 0) g_dot_v = team_sum<Lanes>(g_dot_v);
  }

  /// Call this once for each point, when the sums cover all of v. `y` must be zero beyond the border.
  template <int Width>
  __device__ void conclude(const Site& at, const double (&y)[Width]) {
    const auto& system = batch.system;
    double* multipliers = system.terms == 0 ? nullptr : batch.stencils.multipliers;
    double constant = at.g - g_dot_v;
#pragma unroll
    for (int axis = 0; axis < Width; ++axis) {
      size += fabs(y[axis]);
      constant -= along(at.offset, axis) * y[axis];
      if (multipliers != nullptr && axis < system.border()) multipliers[point * system.terms + axis + 1] = -y[axis];
    }
    if (multipliers != nullptr) multipliers[point * system.terms] = constant;
    batch.stencils.weights[point * system.k] = 1 - sum - (system.terms == 0 ? y[0] : 0);
    batch.stencils.status[point] = size <= trusted_size && isfinite(at.g) ? Status::solved : pending;
  }
};

}  // namespace gpuqual::rbf
