#include <memory>
#include <string>

#include "workloads/fft/cases/cuda/device_executor.hpp"
#include "workloads/fft/cases/host_executor.hpp"
#include "workloads/fft/cases/transform_case.hpp"

namespace gpuqual::fft {
namespace {

class StagedCase final : public TransformCase {
 public:
  StagedCase(const Staging& staging, const Description& description)
      : TransformCase(staging.transform, description), problem_(staging.problem), place_(staging.place) {}

  Plan plan(Stream /*stream*/) override {
    staged_ = std::make_unique<staged::Transform>(problem_);
    return {.reported_bytes = staged_->workspace_bytes()};
  }

  void launch(Stream /*stream*/) override { staged_->execute(input().address(), output().address()); }

  Verification verify(Seed seed, Stream stream) override {
    auto result = TransformCase::verify(seed, stream);
    result.observations["passes"] = std::to_string(staged_->passes());
    return result;
  }

  void release() override {
    staged_.reset();
    TransformCase::release();
  }

 private:
  [[nodiscard]] Place place() const override { return place_; }

  // A kernel can access pinned memory, and evaluates the closed form much faster than the CPU does.
  [[nodiscard]] std::unique_ptr<Executor> make_executor(Stream stream) const override {
    if (place_ == Place::pinned_host) return std::make_unique<DeviceExecutor>(stream);
    return std::make_unique<HostExecutor>();
  }

  staged::Problem problem_;
  Place place_;
  std::unique_ptr<staged::Transform> staged_;
};

}  // namespace

std::unique_ptr<Case> make_staged_case(const Staging& staging, const Description& description) {
  return std::make_unique<StagedCase>(staging, description);
}

}  // namespace gpuqual::fft
