#pragma once

#include "gpuqual/random.hpp"

/// The numerical rules that every solver follows, on the GPU and on the CPU.
namespace gpuqual::rbf {

inline constexpr double unit_roundoff = 0x1p-53;

/// The amount to subtract from the matrix's diagonal, which is `sqrt(shape)`. The matrix of closely spaced nodes is
/// singular to working precision, so the rounding of its entries would decide the signs of its small eigenvalues and
/// the size of the weights. The shift outweighs that rounding, yet is at most two roundoffs of the matrix's norm.
GPUQUAL_HOST_DEVICE constexpr double diagonal_shift(double diagonal, int neighbours) {
  return 2 * neighbours * unit_roundoff * diagonal;
}

/// A stable solver's relative residual is about a roundoff times the size of its solution: the sum of the magnitudes of
/// the weights and of the linear term's multipliers. A solution up to this size is accepted without a residual.
inline constexpr double trusted_size = 1e7;
/// A larger solution is accepted if its relative residual in the 1-norm is at most this.
inline constexpr double accepted_residual = 2e-7;
/// A solution larger than this is always rejected, since a small computed residual would be luck.
inline constexpr double max_solution_size = 1e10;

}  // namespace gpuqual::rbf
