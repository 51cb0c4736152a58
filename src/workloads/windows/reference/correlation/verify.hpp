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

/// Compares `vectors[i]` with FFTW's double-precision correlation of the windows at `origins[i]`. If the scene and the
/// geometry allow it, the vectors are also compared with the true shift. All arrays are in host memory.
Verification verify_vectors(const Problem& problem, const Flow& flow, ImagePair images, std::span<const Origin> origins,
                            std::span<const Vector> vectors);

/// An upper bound on the memory that `verify_vectors` and `draw_pair` allocate.
std::uint64_t verify_vectors_bytes(const Problem& problem, std::uint64_t windows);

}  // namespace gpuqual::windows
