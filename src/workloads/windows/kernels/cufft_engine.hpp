#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "workloads/common/kernels/batch_plan.hpp"
#include "workloads/common/kernels/workspace.hpp"
#include "workloads/windows/kernels/launchers.hpp"

namespace gpuqual::windows {

/// Implements `Method::cufft` for one chunk of windows. It extracts and transforms the windows of both images,
/// multiplies the spectra, runs the inverse transform and finds the peaks.
class CufftEngine {
 public:
  CufftEngine(const Problem& problem, Workspace& workspace);

  [[nodiscard]] std::uint64_t chunk_windows() const { return chunk_windows_; }
  [[nodiscard]] std::size_t work_area_bytes() const { return forward_.work_bytes() + inverse_.work_bytes(); }
  void correlate(const Layout& layout, const Pairs& pairs, cudaStream_t stream);

 private:
  /// The spectrum and the Content of each window of one image.
  struct Transformed {
    void* spectra = nullptr;
    Content* contents = nullptr;
  };

  template <class Real>
  void run(const Layout& layout, const Pairs& pairs, cudaStream_t stream);

  Precision precision_;
  std::uint64_t chunk_windows_;
  void* planes_;  ///< Holds the first image's windows, then the second's, and finally their correlation planes.
  Transformed first_;
  Transformed second_;
  BatchPlan forward_;
  BatchPlan inverse_;
};

}  // namespace gpuqual::windows
