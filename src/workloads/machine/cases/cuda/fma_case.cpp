#include <cmath>
#include <utility>
#include <vector>

#include "gpuqual/cuda.hpp"
#include "workloads/machine/cases/cuda/cases.hpp"
#include "workloads/machine/cases/cuda/kernels.hpp"

namespace gpuqual::machine {
namespace {

template <class Real>
class FmaCase final : public Case {
 public:
  explicit FmaCase(Description description) : description_(std::move(description)) {}

  [[nodiscard]] Description describe() const override { return description_; }

  void allocate(Buffers& buffers) override {
    starts_ = &buffers.add("starts", Role::input, Place::device, fma_start_count * sizeof(Real));
    sums_ = &buffers.add("sums", Role::output, Place::device, fma_threads * sizeof(Real));
  }

  void fill(Seed seed, Stream /*stream*/) override {
    std::vector<Real> starts(fma_start_count);
    for (std::size_t index = 0; index < fma_start_count; ++index) starts[index] = noise<Real>(seed, index);
    starts_->write(0, std::as_bytes(std::span(starts)));
  }

  void launch(Stream stream) override {
    check(run_fma_chains<Real>(starts_->as<Real>(), step, sums_->as<Real>(), stream), "launching the FMA kernel");
  }

  // IEEE 754 fixes the result of every step, so the host's sums agree bit for bit.
  Verification verify(Seed seed, Stream /*stream*/) override {
    std::vector<Real> expected(fma_period);
    for (std::size_t index = 0; index < fma_start_count; ++index) {
      auto value = noise<Real>(seed, index);
      for (unsigned done = 0; done < fma_steps; ++done) value = std::fma(value, step.factor, step.term);
      expected[index % fma_period] += value;
    }
    std::vector<Real> sums(fma_threads);
    sums_->read(0, std::as_writable_bytes(std::span(sums)));
    Check wrong{.metric = "wrong_sums"};
    for (std::size_t index = 0; index < sums.size(); ++index) {
      if (sums[index] != expected[index % fma_period]) ++wrong.value;
    }
    return {.checks = {wrong}};
  }

 private:
  /// The factor is so close to 1 that a chain does not converge. Its start and every step therefore affect the result.
  static constexpr FmaStep<Real> step{.factor = static_cast<Real>(0.9999), .term = static_cast<Real>(0.001)};

  Description description_;
  Buffer* starts_ = nullptr;
  Buffer* sums_ = nullptr;
};

}  // namespace

std::unique_ptr<Case> make_fma_case(const Description& description, Precision precision) {
  return with_element_type<float, double>(
      precision, [&]<class Real>() -> std::unique_ptr<Case> { return std::make_unique<FmaCase<Real>>(description); });
}

}  // namespace gpuqual::machine
