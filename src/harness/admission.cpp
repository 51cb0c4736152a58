#include "harness/admission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <utility>

#include "util/host.hpp"
#include "util/host_block.hpp"
#include "util/numeric.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// An allowance for guard bands, loaded code, and the driver's rounding of each allocation.
constexpr std::uint64_t overhead_bytes = std::uint64_t{64} << 20U;

Status skipped(Cause cause, std::string reason) {
  return {.outcome = Outcome::skipped, .cause = cause, .reason = std::move(reason)};
}

std::string exact_bytes(std::uint64_t bytes) { return fmt::format("{} ({} bytes)", format_bytes(bytes), bytes); }

std::string need_text(std::uint64_t needed_bytes, std::string_view place, std::uint64_t free_bytes) {
  return fmt::format("needs at least {} on the {}, and {} is free", exact_bytes(needed_bytes), place,
                     exact_bytes(free_bytes));
}

/// Skips a case that could fill a GPU that another job is using, since that job's next allocation might then fail.
std::optional<Status> conflict_with_other_jobs(WorkerContext& context, Device& device, const Description& description) {
  const auto jobs = device.conditions().other_processes;
  if (jobs == 0) return std::nullopt;
  const auto shared = "the GPU is shared with " + counted(static_cast<std::size_t>(jobs), "other job");
  if (context.cap_bytes()) {
    context.lift_cap();
    return skipped(Cause::busy, shared + ", and --memory would take all that is free");
  }
  const auto free_bytes = device.free_bytes();
  const auto most_bytes = std::max(description.min_device_bytes, description.max_device_bytes);
  if (!description.whole_card && most_bytes <= free_bytes / 10 * 9) return std::nullopt;
  return skipped(Cause::busy,
                 fmt::format("{}, and this case could fill the {} that is free", shared, format_bytes(free_bytes)));
}

/// True if the case is so small that the slow queries to the driver about free memory are unnecessary.
bool has_ample_room(WorkerContext& context, const Device& device, const Description& description) {
  constexpr std::uint64_t ample = 16;
  const auto most_bytes = std::max(description.min_device_bytes, description.max_device_bytes);
  return !description.whole_card && !context.cap_bytes() &&
         overhead_bytes + most_bytes < room_bytes(device, context.sample_gpu_state()) / ample;
}

Status beyond_cap(std::uint64_t needed_bytes, std::uint64_t cap_bytes) {
  const auto need = needed_bytes > cap_bytes ? "at least " + exact_bytes(needed_bytes) : "more";
  return skipped(Cause::too_large, fmt::format("--memory leaves {}, and it needs {}", exact_bytes(cap_bytes), need));
}

std::optional<Status> lack_of_room(Device& device, std::uint64_t needed_bytes) {
  const auto capacity_bytes = device.capacity_bytes() - std::min(overhead_bytes, device.capacity_bytes());
  const auto others_bytes = std::min(device.conditions().others_bytes, capacity_bytes);
  if (needed_bytes <= capacity_bytes - others_bytes) return std::nullopt;
  const auto need = need_text(needed_bytes, "GPU", capacity_bytes - others_bytes);
  if (needed_bytes > capacity_bytes) return skipped(Cause::too_large, need);
  return skipped(Cause::busy, fmt::format("{}, because other programs hold {}", need, format_bytes(others_bytes)));
}

/// A case that needs more than this many times its `max_device_bytes` is faulty, and not merely too large.
constexpr std::uint64_t plausible_excess = 4;
/// The largest cuSOLVER handle that has been seen is that of version 11.4. No `max_device_bytes` allows for so much.
constexpr std::uint64_t largest_cusolver_handle_bytes = 1025 * mebibyte;
constexpr std::string_view after_out_of_memory = "the case, after running out of memory,";

/// Returns the GPU memory that the case needed in all, if an allocation of a plausible size failed.
std::optional<std::uint64_t> needed_gpu_bytes(const LiveCase& live, const CaseResources& resources) {
  if (resources.device == nullptr || resources.meter == nullptr) return std::nullopt;
  const auto failed_bytes = resources.meter->failed_level_bytes();
  if (!failed_bytes && !live.buffers().device_allocation_failed()) return std::nullopt;
  const auto needed_bytes = live.buffers().device_bytes() + failed_bytes.value_or(0);
  // If a library asks for a terabyte to plan a short transform, the fault is in the library and not in the GPU.
  const auto expected_bytes = live.description().max_device_bytes;
  const bool calls_cusolver = std::ranges::count(live.description().libraries, "cusolver") > 0;
  const auto without_handle_bytes = saturating_sub(needed_bytes, calls_cusolver ? largest_cusolver_handle_bytes : 0);
  if (expected_bytes > 0 && without_handle_bytes / plausible_excess > expected_bytes) return std::nullopt;
  resources.device->synchronize(after_out_of_memory);
  return needed_bytes;
}

bool gpu_ran_out_unmetered(const std::exception& error, Device* device) {
  if (device == nullptr || dynamic_cast<const GpuOutOfMemory*>(&error) == nullptr) return false;
  device->synchronize(after_out_of_memory);
  return true;
}

/// The error does not say how much was requested, so this also tests whether the case's `host_bytes` can be allocated.
bool host_ran_out(const std::exception& error, const Description& description) {
  const bool allocation_failed =
      dynamic_cast<const HostOutOfMemory*>(&error) != nullptr || dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  try {
    if (allocation_failed && description.host_bytes > 0) allocate_host_block(description.host_bytes);
    return false;
  } catch (const HostOutOfMemory&) {
    return true;
  }
}

}  // namespace

std::uint64_t room_bytes(const Device& device, const Conditions& conditions) {
  return device.capacity_bytes() - std::min(conditions.others_bytes, device.capacity_bytes());
}

std::optional<Status> reason_to_skip(WorkerContext& context, const Description& description) {
  if (!description.unsupported.empty()) return skipped(Cause::unsupported, description.unsupported);
  auto* device = context.device_for(description);
  if (description.on_gpu && device == nullptr) return skipped_for(context.gpu().info);
  if (const auto cap_bytes = context.cap_bytes(); cap_bytes && description.min_device_bytes > *cap_bytes) {
    return beyond_cap(description.min_device_bytes, *cap_bytes);
  }
  const bool ask_gpu = device != nullptr && !has_ample_room(context, *device, description);
  auto no_room = ask_gpu ? lack_of_room(*device, description.min_device_bytes) : std::nullopt;
  if (no_room && no_room->cause == Cause::too_large) return no_room;
  // A lack of host memory takes precedence over `busy`, which promises that the case can run later.
  if (const auto free_bytes = free_host_bytes(); description.host_bytes > free_bytes) {
    return skipped(Cause::too_large, need_text(description.host_bytes, "host", free_bytes));
  }
  return no_room || !ask_gpu ? no_room : conflict_with_other_jobs(context, *device, description);
}

std::optional<Status> memory_taken_by_other_job(WorkerContext& context, const Description& description) {
  const auto skip = reason_to_skip(context, description);
  return skip && skip->cause == Cause::busy ? skip : std::nullopt;
}

void classify_out_of_memory(const FailedCase& failed, const WorkerContext& context, CheckResult& result) {
  auto* device = failed.resources.device;
  const auto needed_bytes = needed_gpu_bytes(failed.live, failed.resources);
  if (needed_bytes || gpu_ran_out_unmetered(failed.error, device) ||
      host_ran_out(failed.error, failed.live.description())) {
    result.out_of_memory = true;
  }
  if (!needed_bytes) return;
  const auto untraced_bytes = failed.account.untraced_bytes(failed.live.buffers().device_bytes());
  const auto total_bytes = *needed_bytes + untraced_bytes;
  const auto cap_bytes = context.cap_bytes();
  const bool over_cap = cap_bytes && total_bytes + overhead_bytes > *cap_bytes;
  auto skip = over_cap ? beyond_cap(total_bytes, *cap_bytes) : lack_of_room(*device, total_bytes);
  if (!skip) return;
  skip->reason += "; " + result.status.reason;
  result.status = *skip;
  if (skip->cause == Cause::too_large) result.memory.wanted_bytes = needed_bytes;
}

}  // namespace gpuqual
