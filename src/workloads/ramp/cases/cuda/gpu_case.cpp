#include "workloads/ramp/cases/ramp_case.hpp"

namespace gpuqual::ramp {
namespace {

class GpuCase final : public RampCase {
 public:
  using RampCase::RampCase;

  Plan plan(Stream /*stream*/) override {
    filter_ = std::make_unique<Filter>(problem());
    return {.reported_bytes = filter_->workspace_bytes()};
  }

  void launch(Stream stream) override {
    with_element_type<float, double>(
        problem().precision, [&]<class Real>() { filter_->apply(input().as<Real>(), output().as<Real>(), stream); });
  }

  void release() override { filter_.reset(); }

 private:
  std::unique_ptr<Filter> filter_;
};

}  // namespace

std::unique_ptr<Case> make_gpu_case(const Projections& projections, const Description& description) {
  return std::make_unique<GpuCase>(projections, description);
}

}  // namespace gpuqual::ramp
