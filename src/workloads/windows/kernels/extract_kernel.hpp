#pragma once

#include <cuda_runtime_api.h>

#include "workloads/windows/kernels/layout.hpp"

namespace gpuqual::windows {

/// For `float` and `double`, and at least one window. Unless `contents` is null, it gets that of each
/// window, and those that are not usable are written as zeros.
template <class Real>
cudaError_t extract_windows(const Layout& layout, const void* image, const Selection& selection, Real* windows,
                            Content* contents, cudaStream_t stream);

}  // namespace gpuqual::windows
