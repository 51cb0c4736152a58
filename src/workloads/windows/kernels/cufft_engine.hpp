#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "workloads/common/kernels/batch_plan.hpp"
#include "workloads/common/kernels/workspace.hpp"
#include "workloads/windows/kernels/launchers.hpp"

namespace gpuqual::windows {

/// Correlates a chunk of windows in stages: extract and transform each image's, multiply, transform back, find peaks.
class CufftEngine {
 public:
  CufftEngine(const Problem& problem, Workspace& workspace);

  [[nodiscard]] std::uint64_t chunk_windows() const { return chunk_windows_; }
  [[nodiscard]] std::size_t work_area_bytes() const { return forward_.work_bytes() + inverse_.work_bytes(); }
  void correlate(const Layout& layout, const Pairs& pairs, cudaStream_t stream);

 private:
  /// What is kept of one image's windows.
  struct Transformed {
    void* spectra = nullptr;
    Content* contents = nullptr;
  };

  template <class Real>
  void run(const Layout& layout, const Pairs& pairs, cudaStream_t stream);

  Precision precision_;
  std::uint64_t chunk_windows_;
  void* planes_;  ///< Each image's windows in turn, and then their correlations.
  Transformed first_;
  Transformed second_;
  BatchPlan forward_;
  BatchPlan inverse_;
};

}  // namespace gpuqual::windows
