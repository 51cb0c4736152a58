#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "gpu/memory_space.hpp"

// The harness's own kernels. Each function enqueues one.
namespace gpuqual {

[[nodiscard]] cudaError_t paint_pairs(std::byte* address, std::uint64_t bytes, BytePair pair, cudaStream_t stream);

/// These add the numbers of `MemorySpace` to `*sum`.
[[nodiscard]] cudaError_t add_unlike(const std::byte* address, std::uint64_t bytes, BytePair pair, std::uint64_t* sum,
                                     cudaStream_t stream);
[[nodiscard]] cudaError_t add_hash(const std::byte* address, std::uint64_t bytes, std::uint64_t* sum,
                                   cudaStream_t stream);

/// Lives in pinned host memory.
struct Gate {
  int open;       ///< The host sets it.
  int timed_out;  ///< The kernel sets it.
};

/// Holds the stream until the gate opens or the time is up.
[[nodiscard]] cudaError_t wait_at_gate(volatile Gate* gate, std::uint64_t timeout_ns, cudaStream_t stream);

}  // namespace gpuqual
