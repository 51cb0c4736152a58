#include "workloads/contract/cases/cuda/test_context.hpp"

#include <fmt/format.h>

#include "gpu/cuda/cufft_extras.hpp"
#include "gpuqual/cuda.hpp"
#include "results/results.hpp"
#include "util/text.hpp"

namespace gpuqual::contract {

std::unique_ptr<GuardedBuffer> guarded(fft::DeviceSite& site, const char* name, Role role, std::size_t bytes,
                                       std::size_t shift_bytes) try {
  const BufferSpec spec{
      .name = name, .role = role, .place = Place::device, .size_bytes = bytes, .shift_bytes = shift_bytes};
  auto buffer = std::make_unique<GuardedBuffer>(spec, site.space(), static_cast<std::size_t>(role));
  buffer->poison();
  return buffer;
} catch (const Error& error) {
  throw CardRefusal(error.what());
}

Specimen::Specimen(const fft::Transform& transform, fft::DeviceSite& site, Buffer& input, Buffer& output)
    : transform_(transform), site_(site), examiner_(transform, site), input_(&input), output_(&output) {}

Specimen::Specimen(const fft::Transform& transform, fft::DeviceSite& site, std::size_t input_shift,
                   std::size_t output_shift)
    : transform_(transform),
      site_(site),
      examiner_(transform, site),
      own_input_(guarded(site, "input", Role::input, transform.input_bytes(), input_shift)),
      own_output_(transform.inplace ? nullptr
                                    : guarded(site, "output", Role::output, transform.output_bytes(), output_shift)),
      input_(own_input_.get()),
      output_(transform.inplace ? input_ : own_output_.get()) {}

void Specimen::poison() {
  for (const auto* buffer : {input_, output_}) {
    site_.space().paint({buffer->as<std::byte>(), buffer->size_bytes()}, poison_bytes);
  }
  wait_for_card();
}

void Specimen::fill(Seed seed, double scale) {
  seed_ = seed;
  scale_ = scale;
  input_hash_.reset();
  examiner_.fill(seed, *input_, *output_, scale);
}

void Specimen::prepare(Seed seed, double scale) {
  poison();
  fill(seed, scale);
  wait_for_card();
  if (!transform_.inplace) input_hash_ = hash_input();
}

// A hash starts at a whole word, which may lie in the guard band.
std::uint64_t Specimen::hash_input() const {
  const auto* start = input_->as<std::byte>();
  const auto before = reinterpret_cast<std::uintptr_t>(start) % sizeof(std::uint64_t);
  return site_.space().hash({start - before, before + input_->size_bytes()})();
}

cufftResult Specimen::execute(const fft::CufftPlan& plan) const {
  return plan.execute(input_->address(), output_->address());
}

Verification Specimen::verify() {
  wait_for_card();
  auto result = examiner_.verify(seed_, *output_, scale_);
  for (const auto* buffer : {own_input_.get(), own_output_.get()}) {
    if (buffer == nullptr) continue;
    auto guards = judge_guards({buffer});
    result.checks.push_back(guards.checks.front());
    if (!passes(guards.checks.front())) add_diagnosis(result, guards.observations[diagnosis_key]);
  }
  if (input_hash_ && transform_.kind != fft::Kind::c2r) {
    result.checks.push_back({.metric = "inputs_changed", .value = input_survived() ? 0.0 : 1.0});
    if (!passes(result.checks.back())) add_diagnosis(result, "the input was destroyed");
  }
  return result;
}

bool Bench::succeeds(cufftResult status, std::string_view doing) {
  if (status == CUFFT_SUCCESS) return true;
  const auto name = status_name(status);
  const auto clause = fmt::format("{} gave {}", doing, name);
  if (status == CUFFT_ALLOC_FAILED && order.trial != Trial::exhaust) throw CardRefusal(clause);
  minutes.expect_none(replace_all(lower_case(name), " ", "_"), 1, clause);
  return false;
}

std::unique_ptr<fft::CufftPlan> Bench::plan(const fft::Transform& transform, const fft::Calling& calling) {
  auto made = std::make_unique<fft::CufftPlan>(fft::Request{.transform = transform, .calling = calling});
  return succeeds(made->make(), "planning") ? std::move(made) : nullptr;
}

void Bench::run(const fft::CufftPlan& plan, Specimen& arrays, std::string_view when) {
  arrays.prepare(next_seed());
  if (succeeds(arrays.execute(plan), fmt::format("executing {}", when))) minutes.add_output(arrays.verify(), when);
}

void Bench::run(Specimen& arrays, std::string_view when) {
  if (const auto made = plan(arrays.transform())) run(*made, arrays, when);
}

void wait_for_card() { check(cudaDeviceSynchronize(), "the trial"); }

}  // namespace gpuqual::contract
