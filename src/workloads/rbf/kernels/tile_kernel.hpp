#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "workloads/rbf/kernels/batch.hpp"

namespace gpuqual::rbf {

inline constexpr int tile_size = 8;

/// Where a block keeps what, in doubles from the start of its shared memory. The matrix has the rows of S, those of the
/// border, and the right-hand side as one more.
struct TileLayout {
  GPUQUAL_HOST_DEVICE TileLayout(const System& system, int warps)
      : unknowns(system.definite() + system.border()),
        tile_rows(unknowns / tile_size + 1),
        pivots(4 * tile_size * tile_rows),
        solution(pivots + tile_size * tile_rows),
        exchange(solution + tile_size * tile_rows),
        factor(exchange + tile_size * warps),
        factor_doubles(tile_size * tile_size * tile_rows * (tile_rows + 1) / 2) {}

  [[nodiscard]] std::size_t shared_bytes(bool on_chip) const {
    return static_cast<std::size_t>(factor + (on_chip ? factor_doubles : 0)) * sizeof(double);
  }

  int unknowns;
  int tile_rows;
  int pivots;  ///< The sites come before them.
  int solution;
  int exchange;
  int factor;
  int factor_doubles;
};

struct TilePlan {
  int warps = 1;              ///< At most `tile_size`.
  bool on_chip = true;        ///< The factor is in shared memory.
  unsigned blocks = 0;        ///< Each solves point after point.
  double* factors = nullptr;  ///< Unless `on_chip`, room for the factor of each block.
};

/// Lets the kernel use `shared_bytes_a_block`, and finds how many of the plan's blocks one multiprocessor runs at once.
cudaError_t prepare_tile_kernel(const System& system, const TilePlan& plan, std::size_t shared_bytes_a_block,
                                int& resident_blocks);

/// The fused solver for larger stencils: a block for each point, working on tiles with the tensor cores.
cudaError_t solve_in_tiles(const Batch& batch, const TilePlan& plan, cudaStream_t stream);

}  // namespace gpuqual::rbf
