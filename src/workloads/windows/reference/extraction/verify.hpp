#pragma once

#include <cstdint>

#include "gpuqual/buffer.hpp"
#include "gpuqual/verification.hpp"
#include "workloads/windows/reference/extraction/image.hpp"
#include "workloads/windows/reference/extraction/origins.hpp"

namespace gpuqual::windows {

/// An output is copied to the host in chunks of this size, or one window at a time if a window is larger.
inline constexpr std::uint64_t verify_chunk_bytes = std::uint64_t{32} << 20U;

/// Compares every element of an output with the reference, from window `first` to the end of the output.
Verification verify_windows(const Problem& problem, const HostImage& image, const Origins& origins,
                            const Buffer& output, std::uint64_t first = 0);

/// An upper bound on the memory that `verify_windows` allocates.
std::uint64_t verify_windows_bytes(const Problem& problem);

}  // namespace gpuqual::windows
