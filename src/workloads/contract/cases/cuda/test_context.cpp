#include "workloads/contract/cases/cuda/test_context.hpp"

#include <fmt/format.h>

#include "gpu/cuda/cufft_extras.hpp"
#include "gpuqual/cuda.hpp"
#include "results/results.hpp"
#include "util/text.hpp"

namespace gpuqual::contract {

std::unique_ptr<GuardedBuffer> make_guarded_buffer(fft::DeviceExecutor& executor, const char* name, Role role,
                                                   std::size_t bytes, std::size_t shift_bytes) try {
  const BufferSpec spec{
      .name = name, .role = role, .place = Place::device, .size_bytes = bytes, .shift_bytes = shift_bytes};
  auto buffer = std::make_unique<GuardedBuffer>(spec, executor.space(), static_cast<std::size_t>(role));
  buffer->poison();
  return buffer;
} catch (const Error& error) {
  throw GpuOutOfMemory(error.what());
}

TransformBuffers::TransformBuffers(const fft::Transform& transform, fft::DeviceExecutor& executor, Buffer& input,
                                   Buffer& output)
    : transform_(transform), executor_(executor), verifier_(transform, executor), input_(&input), output_(&output) {}

TransformBuffers::TransformBuffers(const fft::Transform& transform, fft::DeviceExecutor& executor,
                                   std::size_t input_shift, std::size_t output_shift)
    : transform_(transform),
      executor_(executor),
      verifier_(transform, executor),
      own_input_(make_guarded_buffer(executor, "input", Role::input, transform.input_bytes(), input_shift)),
      own_output_(transform.inplace
                      ? nullptr
                      : make_guarded_buffer(executor, "output", Role::output, transform.output_bytes(), output_shift)),
      input_(own_input_.get()),
      output_(transform.inplace ? input_ : own_output_.get()) {}

void TransformBuffers::poison() {
  for (const auto* buffer : {input_, output_}) {
    executor_.space().fill_pattern({buffer->as<std::byte>(), buffer->size_bytes()}, poison_bytes);
  }
  wait_for_gpu();
}

void TransformBuffers::fill(Seed seed, double scale) {
  seed_ = seed;
  scale_ = scale;
  input_hash_.reset();
  verifier_.fill(seed, *input_, *output_, scale);
}

void TransformBuffers::prepare(Seed seed, double scale) {
  poison();
  fill(seed, scale);
  wait_for_gpu();
  if (!transform_.inplace) input_hash_ = hash_input();
}

// A hash must start at an aligned word, so it may include a few bytes of the guard band.
std::uint64_t TransformBuffers::hash_input() const {
  const auto* start = input_->as<std::byte>();
  const auto before = reinterpret_cast<std::uintptr_t>(start) % sizeof(std::uint64_t);
  return executor_.space().hash({start - before, before + input_->size_bytes()})();
}

cufftResult TransformBuffers::execute(const fft::CufftPlan& plan) const {
  return plan.execute(input_->address(), output_->address());
}

Verification TransformBuffers::verify() {
  wait_for_gpu();
  auto result = verifier_.verify(seed_, *output_, scale_);
  for (const auto* buffer : {own_input_.get(), own_output_.get()}) {
    if (buffer == nullptr) continue;
    auto guards = check_guard_bands({buffer});
    result.checks.push_back(guards.checks.front());
    if (!passes(guards.checks.front())) add_diagnosis(result, guards.observations[diagnosis_key]);
  }
  if (input_hash_ && transform_.kind != fft::Kind::c2r) {
    result.checks.push_back({.metric = "inputs_changed", .value = input_is_unchanged() ? 0.0 : 1.0});
    if (!passes(result.checks.back())) add_diagnosis(result, "the input was destroyed");
  }
  return result;
}

bool TestContext::succeeds(cufftResult status, std::string_view doing) {
  if (status == CUFFT_SUCCESS) return true;
  const auto name = status_name(status);
  const auto explanation = fmt::format("{} gave {}", doing, name);
  if (status == CUFFT_ALLOC_FAILED && params.test != ContractTest::exhaust) throw GpuOutOfMemory(explanation);
  collector.expect_none(replace_all(lower_case(name), " ", "_"), 1, explanation);
  return false;
}

std::unique_ptr<fft::CufftPlan> TestContext::plan(const fft::Transform& transform, const fft::Calling& calling) {
  auto made = std::make_unique<fft::CufftPlan>(fft::Request{.transform = transform, .calling = calling});
  return succeeds(made->make(), "planning") ? std::move(made) : nullptr;
}

void TestContext::run(const fft::CufftPlan& plan, TransformBuffers& arrays, std::string_view when) {
  arrays.prepare(next_seed());
  if (succeeds(arrays.execute(plan), fmt::format("executing {}", when))) collector.add_output(arrays.verify(), when);
}

void TestContext::run(TransformBuffers& arrays, std::string_view when) {
  if (const auto made = plan(arrays.transform())) run(*made, arrays, when);
}

void wait_for_gpu() { check(cudaDeviceSynchronize(), "the contract test"); }

}  // namespace gpuqual::contract
