#pragma once

#include <cstdint>

#include "gpuqual/buffer.hpp"
#include "gpuqual/verification.hpp"
#include "workloads/dense/reference/problem.hpp"

namespace gpuqual::dense {

/// The buffers of a problem. Those that its routine lacks are null.
struct Arrays {
  Buffer* a = nullptr;
  Buffer* b = nullptr;
  Buffer* x = nullptr;
  Buffer* pivots = nullptr;
  Buffer* info = nullptr;
};

inline constexpr std::uint64_t default_chunk_bytes = std::uint64_t{64} << 20U;

/// Judges every member on all cores. It reads the buffers from the calling thread, a chunk of whole members at a time.
Verification verify(const Problem& problem, const Arrays& arrays, Seed seed,
                    std::uint64_t chunk_bytes = default_chunk_bytes);

/// The most host memory that `verify` takes.
std::uint64_t verification_bytes(const Problem& problem);

}  // namespace gpuqual::dense
