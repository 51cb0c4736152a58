#include "harness/out_of_memory.hpp"

#include <new>

#include "harness/admission.hpp"
#include "util/host_block.hpp"

namespace gpuqual {
namespace {

/// How many times its upper bound a case may need, and still be taken for too large.
constexpr std::uint64_t plausible_excess = 4;
constexpr std::string_view after_refusal = "the case, after a refused allocation,";

/// What the case needed of the GPU, if it was refused a plausible amount.
std::optional<std::uint64_t> refused_by_gpu(const LiveCase& live, const Setting& setting) {
  if (setting.device == nullptr || setting.meter == nullptr) return std::nullopt;
  const auto refused_bytes = setting.meter->failed_level_bytes();
  if (!refused_bytes && !live.buffers().device_refused()) return std::nullopt;
  const auto needed_bytes = live.buffers().device_bytes() + refused_bytes.value_or(0);
  // A library that asks for a terabyte to plan a short transform is broken, and the GPU is not too small.
  const auto expected_bytes = live.description().max_device_bytes;
  if (expected_bytes > 0 && needed_bytes / plausible_excess > expected_bytes) return std::nullopt;
  setting.device->synchronize(after_refusal);
  return needed_bytes;
}

bool refused_unmetered(const std::exception& error, Device* device) {
  if (device == nullptr || dynamic_cast<const GpuOutOfMemory*>(&error) == nullptr) return false;
  device->synchronize(after_refusal);
  return true;
}

/// The error does not say how much was asked for, so the host must also refuse what the case is expected to need.
bool refused_by_host(const std::exception& error, const Description& description) {
  const bool refusal =
      dynamic_cast<const HostOutOfMemory*>(&error) != nullptr || dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  try {
    if (refusal && description.host_bytes > 0) allocate_host_block(description.host_bytes);
    return false;
  } catch (const HostOutOfMemory&) {
    return true;
  }
}

}  // namespace

void classify_out_of_memory(const FailedCase& failed, const WorkerContext& context, CheckResult& result) {
  auto* device = failed.setting.device;
  const auto needed_bytes = refused_by_gpu(failed.live, failed.setting);
  if (needed_bytes || refused_unmetered(failed.error, device) ||
      refused_by_host(failed.error, failed.live.description())) {
    result.out_of_memory = true;
  }
  if (!needed_bytes) return;
  const auto untraced_bytes = failed.account.untraced_bytes(failed.live.buffers().device_bytes());
  auto skip = excuse_for_refusal(context, *device, *needed_bytes + untraced_bytes);
  if (!skip) return;
  skip->reason += "; " + result.status.reason;
  result.status = *skip;
  if (skip->cause == Cause::too_large) result.memory.wanted_bytes = needed_bytes;
}

}  // namespace gpuqual
