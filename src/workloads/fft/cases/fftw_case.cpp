#include <memory>
#include <string>
#include <utility>

#include "results/results.hpp"
#include "workloads/fft/cases/host_executor.hpp"
#include "workloads/fft/cases/measured_plan.hpp"
#include "workloads/fft/cases/transform_case.hpp"

namespace gpuqual::fft {
namespace {

template <class Real>
class FftwCase final : public TransformCase {
 public:
  FftwCase(const Transform& transform, const Description& description, std::string id)
      : TransformCase(transform, description), id_(std::move(id)) {}

  Plan plan(Stream /*stream*/) override {
    plan_ = std::make_unique<Measured>(Measured::make(
        transform(), {.input = input().template as<Real>(), .output = output().template as<Real>()}, id_));
    return {};
  }

  void launch(Stream /*stream*/) override { plan_->plan.execute(); }

  Verification verify(Seed seed, Stream stream) override {
    auto result = TransformCase::verify(seed, stream);
    result.observations[fftw_planner_key] = plan_->planner;
    return result;
  }

  void release() override {
    plan_.reset();
    TransformCase::release();
  }

 private:
  using Measured = MeasuredPlan<Real>;

  [[nodiscard]] std::unique_ptr<Executor> make_executor(Stream /*stream*/) const override {
    return std::make_unique<HostExecutor>();
  }

  std::string id_;
  std::unique_ptr<Measured> plan_;
};

}  // namespace

std::unique_ptr<Case> make_fftw_case(const Transform& transform, const Description& description,
                                     const std::string& id) {
  return with_element_type<float, double>(transform.precision, [&]<class Real>() -> std::unique_ptr<Case> {
    return std::make_unique<FftwCase<Real>>(transform, description, id);
  });
}

}  // namespace gpuqual::fft
