#include "workloads/fft/transform_case.hpp"

#include <utility>

namespace gpuqual::fft {

TransformCase::TransformCase(Transform transform, Description description)
    : transform_(std::move(transform)), description_(std::move(description)) {}

void TransformCase::allocate(Buffers& buffers) {
  const auto place = description_.on_gpu ? Place::device : Place::host;
  if (transform_.inplace) {
    input_ = output_ = &buffers.add("data", Role::in_out, place, transform_.input_bytes());
    return;
  }
  // cuFFT and FFTW both use the input of c2r as a work area, and promise to keep every other input.
  const auto role = transform_.kind == Kind::c2r ? Role::consumed_input : Role::input;
  input_ = &buffers.add("input", role, place, transform_.input_bytes());
  output_ = &buffers.add("output", Role::output, place, transform_.output_bytes());
}

Verification TransformCase::verify(Seed seed, Stream /*stream*/) {
  if (!reference_) reference_ = make_reference(transform_);
  return reference_->verify(output(), seed);
}

}  // namespace gpuqual::fft
