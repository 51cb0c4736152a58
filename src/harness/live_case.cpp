#include "harness/live_case.hpp"

#include <algorithm>
#include <utility>

#include "harness/memory_account.hpp"
#include "harness/vendor_handle.hpp"
#include "suite/id_parts.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual {

Seed seed_of(std::string_view problem, int execution) {
  return random_bits(text_hash(problem), static_cast<std::uint64_t>(execution));
}

LiveCase::LiveCase(NewCase made, const CaseResources& resources)
    : description_(std::move(made.description)),
      device_(resources.device),
      meter_(resources.meter),
      limiter_(resources.limiter),
      stream_(device_ == nullptr ? nullptr : device_->stream()),
      buffers_(resources),
      work_(std::move(made.work)),
      ordered_(meter_ != nullptr && dynamic_cast<const StreamOrdered*>(work_.get()) != nullptr) {}

void LiveCase::counted(const std::function<void()>& step) {
  if (meter_ != nullptr) meter_->count(true);
  step();
  if (meter_ != nullptr) meter_->count(false);
}

void LiveCase::unmetered(const std::function<void()>& steps) {
  auto* meter = std::exchange(meter_, nullptr);
  steps();
  meter_ = meter;
}

void LiveCase::wait(std::string_view doing) {
  if (device_ != nullptr) device_->synchronize(doing);
}

void LiveCase::wait_unless_ordered(std::string_view doing) {
  if (!ordered_) wait(doing);
}

std::optional<Status> LiveCase::allocate() {
  try {
    counted([&] {
      work_->allocate(buffers_);
      buffers_.keep_padding();
      wait_unless_ordered("allocating");
    });
    return std::nullopt;
  } catch (const Unsupported& lack) {
    return Status{.outcome = Outcome::skipped, .cause = Cause::unsupported, .reason = lack.what()};
  }
}

Plan LiveCase::plan() {
  Plan plan;
  counted([&] {
    buffers_.reset_padding();
    plan = work_->plan(stream_);
    buffers_.keep_padding();
    wait("planning");
  });
  return plan;
}

void LiveCase::fill() {
  counted([&] {
    work_->fill(seed_, stream_);
    wait_unless_ordered("filling the input");
  });
}

void LiveCase::prepare_again(int earlier, int execution) {
  execution_ = execution;
  seed_ = seed_of(description_.problem, earlier);
  prepare_over(poison_bytes);
}

void LiveCase::prepare_over(BytePair output_poison) {
  buffers_.reset_padding();
  buffers_.poison(output_poison);
  wait_unless_ordered("poisoning the buffers");
  fill();
  buffers_.remember_inputs();
  wait_unless_ordered("hashing the input");
}

bool LiveCase::consumes_inputs() const { return !buffers_.with_roles({Role::consumed_input, Role::in_out}).empty(); }

void LiveCase::restore_inputs() {
  if (consumes_inputs()) fill();
}

bool LiveCase::launch_needs_fill() {
  if (consumes_inputs()) return true;
  const auto digest = [&] { return buffers_.pending_digest({Role::output, Role::scratch})(); };
  const auto filled = digest();
  buffers_.poison_all_but_inputs();
  return digest() != filled;
}

void LiveCase::launch_again(Relaunch how) {
  buffers_.poison_all_but_inputs();
  if (how.waits) wait("poisoning the buffers");
  if (how.fills) work_->fill(seed_, stream_);
  if (how.fills && how.waits) wait("filling the input");
  enqueue();
  if (how.waits) wait("the launch");
}

void LiveCase::launch() {
  counted([&] {
    enqueue();
    wait("the launch");
  });
}

Verification LiveCase::numbered(Verification verification) const {
  for (auto& check : verification.checks) check.execution = execution_;
  return verification;
}

Verification LiveCase::inspect() const { return numbered(buffers_.inspect()); }

Verification LiveCase::verify() {
  // A built-in case that does not ask for the search has a reference that finds unwritten elements itself.
  const bool asked = dynamic_cast<const NeedsUnwrittenSearch*>(work_.get()) != nullptr;
  std::optional<UnwrittenBytes> unwritten;
  if (asked || is_plugin_family(description_.family)) unwritten.emplace(buffers_);
  Verification verification;
  const auto step = [&] {
    verification = work_->verify(seed_, stream_);
    wait("verifying");
  };
  // Verifying may exceed the cap by enough for a wider copy of the data, or for a test that creates another context.
  const auto checking_bytes = std::max(description_.max_device_bytes, 2 * buffers_.device_bytes()) + gibibyte;
  limiter_ == nullptr ? step() : limiter_->raise_cap_during(checking_bytes, step);
  if (verification.checks.empty()) throw Error("the workload's verify returned no check; it must return at least one");
  if (unwritten) {
    unwritten->exclude_padding();
    verified_.push_back({.number = execution_, .seed = seed_, .unwritten = std::move(*unwritten)});
  }
  return numbered(std::move(verification));
}

Verification LiveCase::find_unwritten() {
  for (auto& execution : std::exchange(verified_, {})) {
    execution_ = execution.number;
    seed_ = execution.seed;
    auto found = execution.unwritten.search([&](BytePair poison) {
      prepare_over(poison);
      launch();
    });
    if (!found.checks.empty()) return numbered(std::move(found));
  }
  return {};
}

void LiveCase::release() {
  counted([&] {
    work_->release();
    wait("releasing the plan");
  });
}

std::uint64_t LiveCase::measure_handle_bytes() {
  auto* holder = dynamic_cast<HoldsVendorHandle*>(work_.get());
  if (holder == nullptr || meter_ == nullptr) return 0;
  meter_->take_peak_bytes();
  const auto start_bytes = meter_->level_bytes();
  counted([&] { holder->create_bare_handle(stream_); });
  return at_least_zero(meter_->take_peak_bytes() - start_bytes);
}

}  // namespace gpuqual
