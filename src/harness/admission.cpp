#include "harness/admission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "util/host.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// For guard bands, loaded code, and the driver's rounding of each allocation.
constexpr std::uint64_t overhead_bytes = std::uint64_t{64} << 20U;

Status skipped(Cause cause, std::string reason) {
  return {.outcome = Outcome::skipped, .cause = cause, .reason = std::move(reason)};
}

std::string exact_bytes(std::uint64_t bytes) { return fmt::format("{} ({} bytes)", format_bytes(bytes), bytes); }

std::string need_text(std::uint64_t needed_bytes, std::string_view place, std::uint64_t free_bytes) {
  return fmt::format("needs at least {} on the {}, and {} is free", exact_bytes(needed_bytes), place,
                     exact_bytes(free_bytes));
}

/// Filling the GPU could make the other job's next allocation fail.
std::optional<Status> crowding(WorkerContext& context, Device& device, const Description& description) {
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

/// Spares most cases the questions to the driver.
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

}  // namespace

std::uint64_t room_bytes(const Device& device, const Conditions& conditions) {
  return device.capacity_bytes() - std::min(conditions.others_bytes, device.capacity_bytes());
}

std::optional<Status> excuse_for_refusal(const WorkerContext& context, Device& device, std::uint64_t needed_bytes) {
  const auto cap_bytes = context.cap_bytes();
  if (cap_bytes && needed_bytes + overhead_bytes > *cap_bytes) return beyond_cap(needed_bytes, *cap_bytes);
  return lack_of_room(device, needed_bytes);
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
  // Before `busy`, which promises that the case can run later.
  if (const auto free_bytes = free_host_bytes(); description.host_bytes > free_bytes) {
    return skipped(Cause::too_large, need_text(description.host_bytes, "host", free_bytes));
  }
  return no_room || !ask_gpu ? no_room : crowding(context, *device, description);
}

}  // namespace gpuqual
