#include "harness/live_case.hpp"

#include <utility>

namespace gpuqual {

// FNV-1a. Stored digests depend on it, so it never changes.
Seed seed_of(std::string_view problem, int execution) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char letter : problem) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3U;
  return random_bits(hash, static_cast<std::uint64_t>(execution));
}

LiveCase::LiveCase(NewCase made, Device* device, Meter* meter)
    : description_(std::move(made.description)),
      device_(device),
      meter_(meter),
      stream_(device == nullptr ? nullptr : device->stream()),
      buffers_(device, meter),
      work_(std::move(made.work)) {}

void LiveCase::counted(std::string_view doing, const std::function<void()>& step) {
  if (meter_ != nullptr) meter_->count(true);
  step();
  if (device_ != nullptr) device_->synchronize(doing);
  if (meter_ != nullptr) meter_->count(false);
}

void LiveCase::allocate() {
  counted("allocating", [&] { work_->allocate(buffers_); });
}

Plan LiveCase::plan() {
  Plan plan;
  counted("planning", [&] { plan = work_->plan(stream_); });
  return plan;
}

void LiveCase::fill() {
  counted("filling the input", [&] { work_->fill(seed_of(description_.problem, execution_), stream_); });
}

void LiveCase::prepare(int execution) {
  execution_ = execution;
  buffers_.poison();
  fill();
  buffers_.remember_inputs();
}

void LiveCase::restore_inputs() {
  if (!buffers_.with_roles({Role::consumed_input, Role::in_out}).empty()) fill();
}

void LiveCase::launch() {
  counted("the launch", [&] { enqueue(); });
}

Verification LiveCase::numbered(Verification verification) const {
  for (auto& check : verification.checks) check.execution = execution_;
  return verification;
}

Verification LiveCase::inspect() const { return numbered(buffers_.inspect()); }

Verification LiveCase::verify() {
  auto verification = work_->verify(seed_of(description_.problem, execution_), stream_);
  if (device_ != nullptr) device_->synchronize("verifying");
  if (verification.checks.empty()) throw Error("the workload's verify returned no check, which proves nothing");
  return numbered(std::move(verification));
}

void LiveCase::release() {
  counted("releasing the plan", [&] { work_->release(); });
}

}  // namespace gpuqual
