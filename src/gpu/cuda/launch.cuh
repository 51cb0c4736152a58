#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>

namespace gpuqual {

inline constexpr unsigned threads_per_block = 256;

/// The grid size for a grid-stride loop over `count` items. The cap is enough to fill any GPU many times over.
inline unsigned blocks_for(std::uint64_t count) {
  return static_cast<unsigned>(
      std::clamp<std::uint64_t>((count + threads_per_block - 1) / threads_per_block, 1, 16384));
}

__device__ inline std::uint64_t first_item() { return std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline std::uint64_t item_stride() { return std::uint64_t{gridDim.x} * blockDim.x; }

struct Grid {
  unsigned blocks = 0;
  unsigned threads = 0;
  std::size_t shared_bytes = 0;
};

/// Launches a kernel and returns the status of that launch. cudaGetLastError could return an earlier case's error.
template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), const Grid& grid, cudaStream_t stream, Arguments... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(grid.blocks);
  config.blockDim = dim3(grid.threads);
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = stream;
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), unsigned blocks, unsigned threads, cudaStream_t stream,
                   Arguments... arguments) {
  return launch(kernel, Grid{.blocks = blocks, .threads = threads}, stream, arguments...);
}

/// The number of blocks that are needed to cover `items`, at `items_per_block` each.
inline unsigned blocks_covering(std::uint64_t items, std::uint64_t items_per_block) {
  return static_cast<unsigned>((items + items_per_block - 1) / items_per_block);
}

}  // namespace gpuqual
