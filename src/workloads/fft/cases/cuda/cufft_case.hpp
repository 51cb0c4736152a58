#pragma once

#include <functional>
#include <optional>

#include "workloads/fft/cases/cuda/cufft_plan.hpp"
#include "workloads/fft/cases/transform_case.hpp"

namespace gpuqual::fft {

/// Enqueues one execution of a plan, ordered with the other work in the given stream.
using Enqueue = std::function<void(cudaStream_t)>;

class CufftCase : public TransformCase, public StreamOrdered {
 public:
  CufftCase(const Request& request, const Description& description)
      : TransformCase(request.transform, description), calling_(request.calling) {}

  void allocate(Buffers& buffers) override;
  Plan plan(Stream stream) override;
  void launch(Stream stream) override { enqueue_(stream); }
  void release() override;

 private:
  [[nodiscard]] std::unique_ptr<Executor> make_executor(Stream stream) const override;
  void provide_work_area(const CufftPlan& plan);

  Calling calling_;
  Buffers* buffers_ = nullptr;
  Buffer* work_area_ = nullptr;
  std::optional<CufftPlan> plan_;
  Enqueue enqueue_;
};

}  // namespace gpuqual::fft
