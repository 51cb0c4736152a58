#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "gpuqual/verification.hpp"
#include "workloads/windows/reference/correlation/scenes.hpp"

namespace gpuqual::windows {

struct ImagePair {
  const std::byte* first = nullptr;
  const std::byte* second = nullptr;
};

/// Holds each vector against FFTW's correlation in double of the window at the same place in `origins`, and all of
/// them against the flow's shift where the scene and the window can show it. Everything is on the host.
Verification judge_vectors(const Problem& problem, const Flow& flow, ImagePair images, std::span<const Origin> origins,
                           std::span<const Vector> vectors);

/// A bound on the memory that `judge_vectors` and `draw_pair` allocate.
std::uint64_t judging_bytes(const Problem& problem, std::uint64_t windows);

}  // namespace gpuqual::windows
