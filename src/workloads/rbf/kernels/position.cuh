#pragma once

#include <cstdint>

namespace gpuqual::rbf {

/// In 1D and 2D the unused coordinates are set to zero.
__device__ inline double3 load_position(const double* coordinates, std::uint64_t index, int dimensions) {
  const double* at = coordinates + index * dimensions;
  return {__ldg(at), dimensions > 1 ? __ldg(at + 1) : 0, dimensions > 2 ? __ldg(at + 2) : 0};
}

__device__ inline double3 operator-(double3 a, double3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }

__device__ inline double along(double3 position, int axis) {
  return axis == 0 ? position.x : (axis == 1 ? position.y : position.z);
}

__device__ inline bool is_finite(double3 position) {
  return isfinite(position.x) && isfinite(position.y) && isfinite(position.z);
}

}  // namespace gpuqual::rbf
