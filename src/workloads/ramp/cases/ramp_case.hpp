#pragma once

#include <memory>
#include <utility>

#include "gpuqual/workload.hpp"
#include "workloads/ramp/reference/verify.hpp"

namespace gpuqual::ramp {

/// The base of the GPU and CPU cases, which gives them the same inputs and checks. They add `plan` and `launch`.
class RampCase : public Case {
 public:
  RampCase(Projections projections, Description description)
      : projections_(std::move(projections)), description_(std::move(description)) {}

  [[nodiscard]] Description describe() const override { return description_; }

  void allocate(Buffers& buffers) override {
    const auto place = description_.on_gpu ? Place::device : Place::host;
    input_ = &buffers.add("projections", Role::input, place, description_.moved_bytes / 2);
    output_ = &buffers.add("filtered", Role::output, place, input_->size_bytes());
  }

  void fill(Seed seed, Stream /*stream*/) override { write_projections(with_seed(seed), *input_); }
  Verification verify(Seed seed, Stream /*stream*/) override { return verify_filtered(with_seed(seed), *output_); }

 protected:
  [[nodiscard]] const Problem& problem() const { return projections_.problem; }
  [[nodiscard]] const Buffer& input() const { return *input_; }
  [[nodiscard]] const Buffer& output() const { return *output_; }

 private:
  const Projections& with_seed(Seed seed) {
    projections_.seed = seed;
    return projections_;
  }

  Projections projections_;
  Description description_;
  Buffer* input_ = nullptr;
  Buffer* output_ = nullptr;
};

std::unique_ptr<Case> make_fftw_case(const Projections& projections, const Description& description);
std::unique_ptr<Case> make_gpu_case(const Projections& projections, const Description& description);

}  // namespace gpuqual::ramp
