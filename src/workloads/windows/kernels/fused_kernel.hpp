#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "workloads/windows/kernels/layout.hpp"

namespace gpuqual::windows {

/// In one launch, which then takes some milliseconds on an H100.
inline constexpr std::uint64_t most_fused_windows = 1 << 18;

/// For a problem that `can_fuse`, and at least one window.
cudaError_t correlate_fused(const Layout& layout, const Pairs& pairs, cudaStream_t stream);

}  // namespace gpuqual::windows
