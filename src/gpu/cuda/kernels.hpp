#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "gpu/memory_space.hpp"

// The harness's own kernels. Each function enqueues one kernel, and returns the status of the launch.
namespace gpuqual {

[[nodiscard]] cudaError_t fill_pairs(std::byte* address, std::uint64_t bytes, BytePair pair, cudaStream_t stream);

/// These two compute the results of `MemorySpace::count_mismatches` and `MemorySpace::hash`, and add them to `*sum`.
[[nodiscard]] cudaError_t add_mismatches(const std::byte* address, std::uint64_t bytes, BytePair pair,
                                         std::uint64_t* sum, cudaStream_t stream);
[[nodiscard]] cudaError_t add_hash(const std::byte* address, std::uint64_t bytes, std::uint64_t* sum,
                                   cudaStream_t stream);

/// The flags through which the host and `wait_at_gate` communicate. They must be in pinned host memory.
struct Gate {
  int open;       ///< The host sets this to let the kernel finish.
  int timed_out;  ///< The kernel sets this if it gave up waiting.
};

/// Blocks the stream with a spinning kernel until `gate->open` is set or the timeout expires.
[[nodiscard]] cudaError_t wait_at_gate(volatile Gate* gate, std::uint64_t timeout_ns, cudaStream_t stream);

}  // namespace gpuqual
