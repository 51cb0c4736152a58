#include "harness/resident_account.hpp"

#include <malloc.h>

#include <algorithm>

#include "harness/host_memory.hpp"

namespace gpuqual {
namespace {

std::int64_t as_signed(std::uint64_t bytes) { return static_cast<std::int64_t>(bytes); }

/// Without the heap that has been freed, whose size depends on the cases that ran before.
std::optional<std::int64_t> host_bytes_in_use(const WorkerContext& context) {
  malloc_trim(0);
  const auto bytes = resident_host_bytes();
  if (!bytes) return std::nullopt;
  return as_signed(*bytes) - as_signed(context.own_host_bytes());
}

/// How much of the growth during verification outlives the case, whose destruction gave back `returned_bytes`. It is
/// negative if a reference dropped what an earlier one had kept.
std::int64_t kept_for_good(std::int64_t grown_bytes, std::int64_t returned_bytes) {
  return grown_bytes - std::clamp<std::int64_t>(returned_bytes, 0, std::max<std::int64_t>(grown_bytes, 0));
}

}  // namespace

MemoryAmount ResidentAccount::level(Device* device) const {
  return {.gpu_bytes = device == nullptr ? 0 : -as_signed(device->free_bytes() + context_.limiter_bytes()),
          .host_bytes = host_bytes_in_use(context_).value_or(0)};
}

void ResidentAccount::note_verifying(const LiveCase& live) {
  if (!before_verifying_) before_verifying_ = level(context_.device_for(live.description()));
}

ResidentMemory ResidentAccount::release_and_measure(std::unique_ptr<LiveCase> live) {
  auto* device = context_.device_for(live->description());
  if (before_verifying_) {
    // A plan whose output was never verified gives back only its own memory.
    live->release();
    live->plan();
    live->prepare(1);
    live->launch();
  }
  const auto ready = level(device);
  live->release();
  const auto released = level(device);
  auto& references = context_.kept_by_references();
  if (before_verifying_) {
    live->destroy_work();
    const auto grown = ready - *before_verifying_;
    const auto returned = released - level(device);
    references.gpu_bytes += kept_for_good(grown.gpu_bytes, returned.gpu_bytes);
    references.host_bytes += kept_for_good(grown.host_bytes, returned.host_bytes);
  }
  live.reset();

  const auto plan = ready - released;
  ResidentMemory resident;
  if (const auto gpu_bytes = device == nullptr ? std::nullopt : device->process_bytes()) {
    resident.plan_gpu_bytes = at_least_zero(plan.gpu_bytes);
    resident.process_gpu_bytes =
        at_least_zero(as_signed(*gpu_bytes) - as_signed(context_.limiter_bytes()) - references.gpu_bytes);
  }
  if (const auto host_bytes = host_bytes_in_use(context_)) {
    resident.plan_host_bytes = at_least_zero(plan.host_bytes);
    resident.process_host_bytes = at_least_zero(*host_bytes - references.host_bytes);
  }
  return resident;
}

}  // namespace gpuqual
