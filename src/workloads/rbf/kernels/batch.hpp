#pragma once

#include <cmath>
#include <cstdint>

#include "gpuqual/rbf.hpp"
#include "workloads/rbf/kernels/rules.hpp"

namespace gpuqual::rbf {

/// A method sets this status if it cannot trust its solution. The pivoted kernel then solves the point again.
inline constexpr auto pending = static_cast<Status>(0xfe);

/// The parameters that the linear systems of all points share.
struct System {
  explicit System(const Problem& problem)
      : node_count(static_cast<std::uint32_t>(problem.nodes)),
        dimensions(problem.dimensions),
        k(problem.neighbours),
        terms(polynomial_terms(problem)),
        shape(problem.shape),
        diagonal(std::sqrt(shape)),
        shift(diagonal_shift(diagonal, k)) {}

  /// The order of the full system; see full_system.cuh.
  [[nodiscard]] GPUQUAL_HOST_DEVICE int order() const { return k + terms; }
  /// The orders of the definite part and of the border of the reduced system; see reduced_system.cuh.
  [[nodiscard]] GPUQUAL_HOST_DEVICE int definite() const { return k - 1; }
  [[nodiscard]] GPUQUAL_HOST_DEVICE int border() const { return terms == 0 ? 1 : terms - 1; }

  std::uint32_t node_count;
  int dimensions;
  int k;
  int terms;
  double shape;
  double diagonal;
  double shift;
};

/// A range of consecutive points, with their rows of the output arrays.
struct Batch {
  System system;
  const double* nodes;
  const double* points;
  std::uint64_t count;
  Stencils stencils;

  [[nodiscard]] GPUQUAL_HOST_DEVICE Batch slice(std::uint64_t first, std::uint64_t slice_count) const {
    const auto skip = [first](auto* rows, int width) { return rows + first * static_cast<std::uint64_t>(width); };
    return {system,
            nodes,
            skip(points, system.dimensions),
            slice_count,
            {skip(stencils.neighbours, system.k), skip(stencils.weights, system.k), skip(stencils.status, 1),
             stencils.multipliers == nullptr ? nullptr : skip(stencils.multipliers, system.terms)}};
  }
};

}  // namespace gpuqual::rbf
