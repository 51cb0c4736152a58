#pragma once

#include <memory>
#include <string>

#include "fixtures/fft/reference.hpp"
#include "fixtures/fft/transform.hpp"
#include "gpuqual/workload.hpp"

namespace gpuqual::fft {

/// What every implementation of a transform shares: its buffers and how it is judged.
class TransformCase : public Case {
 public:
  TransformCase(Transform transform, Description description);

  [[nodiscard]] Description describe() const override { return description_; }
  void allocate(Buffers& buffers) override;
  Verification verify(Seed seed, Stream stream) override;
  void release() override { reference_.reset(); }

 protected:
  [[nodiscard]] const Transform& transform() const { return transform_; }
  /// In place, these are the same buffer.
  [[nodiscard]] const Buffer& input() const { return *input_; }
  [[nodiscard]] const Buffer& output() const { return *output_; }

 private:
  Transform transform_;
  Description description_;
  Buffer* input_ = nullptr;
  Buffer* output_ = nullptr;
  std::unique_ptr<Reference> reference_;  // made by the first verify, so that timing alone never pays for it
};

std::unique_ptr<Case> make_cufft_case(const Transform& transform, const Description& description);
/// Cases with the same `id` share one measured plan.
std::unique_ptr<Case> make_fftw_case(const Transform& transform, const Description& description, const std::string& id);

}  // namespace gpuqual::fft
