#pragma once

#include <optional>

#include "workloads/fft/cases/cuda/route.hpp"
#include "workloads/fft/cases/transform_case.hpp"

namespace gpuqual::fft {

class CufftCase : public TransformCase, public StreamOrdered {
 public:
  CufftCase(const Request& request, const Description& description)
      : TransformCase(request.transform, description), calling_(request.calling) {}

  void allocate(Buffers& buffers) override;
  Plan plan(Stream stream) override;
  void launch(Stream stream) override { route_(stream); }
  void release() override;

 private:
  [[nodiscard]] std::unique_ptr<Executor> make_site(Stream stream) const override;
  void lend_work_area(const CufftPlan& plan);

  Calling calling_;
  Buffers* buffers_ = nullptr;
  Buffer* work_area_ = nullptr;
  std::optional<CufftPlan> plan_;
  Route route_;
};

}  // namespace gpuqual::fft
