#pragma once

#include "workloads/rbf/kernels/batch.hpp"
#include "workloads/rbf/kernels/position.cuh"

namespace gpuqual::rbf {

// The quick_ functions refine the hardware's 20-bit estimate, and are accurate to about one roundoff. Unlike sqrt and
// division they have no branch for zero, subnormals and infinity, for which they give NaN.

__device__ inline double inverse_sqrt_estimate(double value) {
  double estimate;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(value));
  return estimate;
}

__device__ inline double quick_inverse_sqrt(double value) {
  const double estimate = inverse_sqrt_estimate(value);
  const double error = fma(-value, estimate * estimate, 1.0);
  return fma(estimate * error, fma(error, 0.375, 0.5), estimate);
}

__device__ inline double quick_sqrt(double value) {
  const double inverse = inverse_sqrt_estimate(value);
  const double half_inverse = __hiloint2double(__double2hiint(inverse) - (1 << 20), 0);
  double root = value * inverse;
  root = fma(fma(-root, root, value), half_inverse, root);
  return fma(fma(-root, root, value), half_inverse, root);
}

__device__ inline double quick_reciprocal(double value) {
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(value));
  const double error = fma(-value, estimate, 1.0);
  return fma(estimate, fma(error, error, error), estimate);
}

struct Basis {
  double value;
  bool coincident;  ///< The two positions are indistinguishable in working precision.
};

__device__ inline Basis multiquadric(const System& system, double3 offset) {
  const double square = fma(offset.x, offset.x, fma(offset.y, offset.y, fma(offset.z, offset.z, system.shape)));
  return {quick_sqrt(square), square == system.shape};
}

__device__ inline double3 point_position(const Batch& batch, std::uint64_t point) {
  return load_position(batch.points, point, batch.system.dimensions);
}

/// Returns NaN if the neighbour's index is out of range, so that the point cannot be reported as solved.
__device__ inline double3 neighbour_position(const Batch& batch, std::uint64_t point, int neighbour) {
  const auto index = static_cast<std::uint32_t>(__ldg(batch.stencils.neighbours + point * batch.system.k + neighbour));
  const bool is_node = index < batch.system.node_count;
  auto position = load_position(batch.nodes, is_node ? index : 0, batch.system.dimensions);
  if (!is_node) position.x = NAN;
  return position;
}

}  // namespace gpuqual::rbf
