#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gpuqual/cufft.hpp"
#include "gpuqual/precision.hpp"

namespace gpuqual {

struct FftBatch {
  enum class Kind : std::uint8_t { forward, inverse, r2c, c2r };

  Kind kind = Kind::forward;
  Precision precision = Precision::f32;  ///< The type of each real number: f32 or f64.
  std::vector<std::uint64_t> shape;
  std::uint64_t count = 1;
  bool interleaved = false;  ///< Member j of a 1D complex batch is column j of a matrix.
};

/// A cuFFT plan that gpuqual's own kernel libraries use as one of their steps.
class BatchPlan {
 public:
  enum class WorkArea : std::uint8_t { own, external };

  BatchPlan(const FftBatch& batch, WorkArea work_area);

  [[nodiscard]] std::size_t work_bytes() const { return work_bytes_; }
  /// Sets the work area of a plan that has none of its own. Plans that never run at the same time may share one.
  void set_work_area(void* work_area) const;
  void execute(void* input, void* output, cudaStream_t stream) const;

 private:
  CufftHandle handle_;
  cufftType type_;
  int direction_;
  std::size_t work_bytes_ = 0;
};

}  // namespace gpuqual
