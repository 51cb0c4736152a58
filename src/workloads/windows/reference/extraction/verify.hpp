#pragma once

#include <cstdint>

#include "gpuqual/buffer.hpp"
#include "gpuqual/verification.hpp"
#include "workloads/windows/reference/extraction/image.hpp"
#include "workloads/windows/reference/extraction/origins.hpp"

namespace gpuqual::windows {

/// An output is read in pieces of this size, or else of one window's.
inline constexpr std::uint64_t judged_piece_bytes = std::uint64_t{32} << 20U;

/// Holds every element of an output against the reference, from window `first` to the output's end.
Verification judge_windows(const Problem& problem, const HostImage& image, const Origins& origins, const Buffer& output,
                           std::uint64_t first = 0);

/// A bound on the memory that `judge_windows` allocates.
std::uint64_t judging_windows_bytes(const Problem& problem);

}  // namespace gpuqual::windows
