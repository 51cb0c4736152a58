#pragma once

#include <cufft.h>

#include <optional>

#include "workloads/fft/cases/cuda/callbacks.hpp"
#include "workloads/fft/cases/request.hpp"

namespace gpuqual::fft {

/// Throws Unsupported if the GPU or the library that is loaded lacks what the transform needs.
void require_support(const Transform& transform);

/// A cuFFT plan that is made and run by the calls that a request names. Members return the status instead of throwing,
/// because the contract tests check it.
class CufftPlan {
 public:
  explicit CufftPlan(Request request);
  ~CufftPlan();
  CufftPlan(const CufftPlan&) = delete;
  CufftPlan& operator=(const CufftPlan&) = delete;

  /// Makes the plan. Call this only once.
  [[nodiscard]] cufftResult make();
  [[nodiscard]] cufftResult set_stream(cudaStream_t stream) const;
  [[nodiscard]] cufftResult set_work_area(void* address) const;
  [[nodiscard]] cufftResult execute(void* input, void* output) const;

  [[nodiscard]] cufftHandle handle() const { return handle_; }
  [[nodiscard]] std::size_t work_bytes() const { return work_bytes_; }

 private:
  cufftResult make_at_once();
  cufftResult create();
  cufftResult make_created();

  Request request_;
  std::optional<Callbacks> callbacks_;
  cufftHandle handle_ = 0;
  bool owns_handle_ = false;
  std::size_t work_bytes_ = 0;
};

}  // namespace gpuqual::fft
