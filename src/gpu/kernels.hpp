#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

// The harness's own kernels. Each function enqueues one.
namespace gpuqual {

/// Adds `hash_term` of each word to `*sum`.
[[nodiscard]] cudaError_t add_hash(const std::uint64_t* words, std::uint64_t count, std::uint64_t* sum,
                                   cudaStream_t stream);

/// Lives in pinned host memory.
struct Gate {
  int open;       ///< The host sets it.
  int timed_out;  ///< The kernel sets it.
};

/// Holds the stream until the gate opens or the time is up.
[[nodiscard]] cudaError_t wait_at_gate(volatile Gate* gate, std::uint64_t timeout_ns, cudaStream_t stream);

}  // namespace gpuqual
