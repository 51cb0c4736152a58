#include "workloads/fft/fftw_case.hpp"

#include <memory>
#include <string>
#include <utility>

#include "core/parallel.hpp"
#include "core/results.hpp"
#include "fixtures/fft/fftw.hpp"
#include "workloads/fft/host_site.hpp"
#include "workloads/fft/transform_case.hpp"
#include "workloads/fft/wisdom.hpp"

namespace gpuqual::fft {
namespace {

// An estimated plan can be ten times slower than a measured one, which would flatter the GPU. But measuring a large
// transform can take hours.
constexpr double planning_limit_s = 20;

template <class Real>
class FftwCase final : public TransformCase {
 public:
  FftwCase(const Transform& transform, const Description& description, const std::string& id)
      : TransformCase(transform, description),
        // Wisdom holds only for the number of threads that it was measured with.
        wisdom_key_(id + "/threads=" + std::to_string(threads_for(transform.elements()))) {}

  Plan plan(Stream /*stream*/) override {
    const typename Fftw::Arrays arrays{.input = input().template as<Real>(), .output = output().template as<Real>()};
    const auto measure = [&] { return Fftw::measure(transform(), arrays, planning_limit_s); };
    auto recalled = Fftw::recall(transform(), arrays, shared_wisdom(wisdom_key_, measure));
    measured_ = recalled.has_value();
    plan_ = std::make_unique<Fftw>(recalled ? std::move(*recalled) : Fftw::estimate(transform(), arrays));
    return {};
  }

  void launch(Stream /*stream*/) override { plan_->execute(); }

  Verification verify(Seed seed, Stream stream) override {
    auto result = TransformCase::verify(seed, stream);
    result.observations[fftw_planner_key] = measured_ ? "measure" : "estimate";
    return result;
  }

  void release() override {
    plan_.reset();
    TransformCase::release();
  }

 private:
  using Fftw = FftwPlan<Real>;

  [[nodiscard]] std::unique_ptr<Site> make_site(Stream /*stream*/) const override {
    return std::make_unique<HostSite>();
  }

  std::string wisdom_key_;
  std::unique_ptr<Fftw> plan_;
  bool measured_ = false;
};

}  // namespace

std::unique_ptr<Case> make_fftw_case(const Transform& transform, const Description& description,
                                     const std::string& id) {
  if (transform.precision == Precision::f32) return std::make_unique<FftwCase<float>>(transform, description, id);
  return std::make_unique<FftwCase<double>>(transform, description, id);
}

}  // namespace gpuqual::fft
