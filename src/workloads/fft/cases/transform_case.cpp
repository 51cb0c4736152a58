#include "workloads/fft/cases/transform_case.hpp"

#include <string>
#include <utility>

#include "results/results.hpp"

namespace gpuqual::fft {

TransformCase::TransformCase(Transform transform, Description description)
    : transform_(std::move(transform)), description_(std::move(description)) {}

void TransformCase::allocate(Buffers& buffers) {
  if (transform_.inplace) {
    input_ = output_ = &buffers.add("data", Role::in_out, place(), transform_.input_bytes());
    return;
  }
  // cuFFT and FFTW both use the input of c2r as a work area, and promise to keep every other input.
  const auto role = transform_.kind == Kind::c2r ? Role::consumed_input : Role::input;
  input_ = &buffers.add("input", role, place(), transform_.input_bytes());
  output_ = &buffers.add("output", Role::output, place(), transform_.output_bytes());
}

Verification TransformCase::verify(Seed seed, Stream stream) {
  auto result = verifier(stream).verify(seed, output());
  if (transform_.layout && transform_.kind == Kind::c2r && !transform_.inplace) {
    const bool kept = verifier(stream).input_gaps_written(input()) == 0;
    result.observations[std::string(behaviour_prefix) + "input_gaps"] = kept ? "kept" : "overwritten";
  }
  return result;
}

Verifier& TransformCase::verifier(Stream stream) {
  if (!executor_) executor_ = make_executor(stream);
  if (!verifier_) verifier_ = std::make_unique<Verifier>(transform_, *executor_);
  return *verifier_;
}

}  // namespace gpuqual::fft
