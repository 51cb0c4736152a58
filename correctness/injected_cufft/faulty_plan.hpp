#pragma once

#include <cufft.h>

#include <functional>
#include <optional>

#include "correctness/injected_cufft/settings.hpp"
#include "correctness/injected_cufft/slowdown.hpp"
#include "gpu/cuda/runtime.hpp"
#include "util/host_block.hpp"
#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::injected {

/// Injects a fault into one plan, by acting before, after or instead of the real library's calls.
class FaultyPlan {
 public:
  /// Makes the real cuFFT plan, with the given batch.
  using MakeReal = std::function<cufftResult(long long batch)>;

  explicit FaultyPlan(const Settings& settings) : settings_(settings) {}

  [[nodiscard]] bool ignores_stream() const { return settings_.fault == Fault::wrong_stream; }
  void set_stream(cudaStream_t stream) { stream_ = stream; }
  cufftResult make(const fft::Transform& transform, std::size_t* work_bytes, const MakeReal& make_real);
  cufftResult execute(void* input, void* output, const std::function<cufftResult()>& execute_real);

 private:
  void take_memory(std::size_t* work_bytes);
  [[nodiscard]] bool is_idle() const;
  template <class Real>
  void damage(void* input, Real* output) const;

  Settings settings_;
  fft::Transform transform_;
  cudaStream_t stream_ = nullptr;
  std::uint64_t executions_ = 0;
  Block extra_memory_;
  Owned<cudaArray> array_{nullptr, cudaFreeArray};
  std::optional<Slowdown> slowdown_;
};

}  // namespace gpuqual::injected
