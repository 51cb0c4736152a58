#include "harness/resident_account.hpp"

#include <malloc.h>

#include <algorithm>
#include <charconv>

#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

std::int64_t as_signed(std::uint64_t bytes) { return static_cast<std::int64_t>(bytes); }

/// The process's host memory without the harness's own, and without freed heap, whose size depends on earlier cases.
std::optional<std::int64_t> host_bytes_in_use(const WorkerContext& context) {
  malloc_trim(0);
  const auto bytes = resident_host_bytes();
  if (!bytes) return std::nullopt;
  return as_signed(*bytes) - as_signed(context.own_host_bytes());
}

/// Returns how much of the growth during verification outlives the case, whose destruction freed `returned_bytes`. The
/// result is negative if this case's reference freed memory that an earlier one had kept.
std::int64_t kept_permanently(std::int64_t grown_bytes, std::int64_t returned_bytes) {
  return grown_bytes - std::clamp<std::int64_t>(returned_bytes, 0, std::max<std::int64_t>(grown_bytes, 0));
}

/// Sums all lines such as "Anonymous:  12 kB", for a `key` such as "\nAnonymous:". Returns nothing if no line matches.
std::optional<std::uint64_t> sum_of_field(std::string_view text, std::string_view key) {
  std::optional<std::uint64_t> bytes;
  for (auto at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    const auto value = text.substr(at + key.size());
    bytes = bytes.value_or(0) + parse_unsigned(trim(value.substr(0, value.find("kB")))).value_or(0) * kibibyte;
  }
  return bytes;
}

/// The CUDA driver allocates pinned memory as shared anonymous mappings, which the kernel lists under the name
/// /dev/zero. RssShmem would count them too, but also the pages of any library that lies on a tmpfs.
std::uint64_t pinned_bytes(std::string_view mappings) {
  constexpr std::string_view name = " /dev/zero (deleted)\n";
  constexpr int hexadecimal = 16;
  std::uint64_t bytes = 0;
  for (auto at = mappings.find(name); at != std::string_view::npos; at = mappings.find(name, at + 1)) {
    const auto previous_end = mappings.rfind('\n', at);
    const auto* line = mappings.data() + (previous_end == std::string_view::npos ? 0 : previous_end + 1);
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    const auto* dash = std::from_chars(line, &mappings[at], begin, hexadecimal).ptr;
    if (*dash == '-') std::from_chars(dash + 1, &mappings[at], end, hexadecimal);
    if (end > begin) bytes += end - begin;
  }
  return bytes;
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
    // Plan again without verifying, so that the release below frees only the plan's memory and none of the reference's.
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
    references.gpu_bytes += kept_permanently(grown.gpu_bytes, returned.gpu_bytes);
    references.host_bytes += kept_permanently(grown.host_bytes, returned.host_bytes);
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

std::optional<std::uint64_t> resident_host_bytes(const std::filesystem::path& root) {
  const auto self = root / "proc/self";
  const auto status = read_if_present(self / "status");
  if (const auto anonymous_bytes = sum_of_field(status, "\nRssAnon:")) {
    const auto swapped_bytes = sum_of_field(status, "\nVmSwap:").value_or(0);
    return *anonymous_bytes + swapped_bytes + pinned_bytes(read_if_present(self / "maps"));
  }
  // gVisor gives the figure only for each mapping, which takes longer to read.
  const auto mappings = read_if_present(self / "smaps");
  const auto anonymous_bytes = sum_of_field(mappings, "\nAnonymous:");
  if (!anonymous_bytes) return std::nullopt;
  return *anonymous_bytes + pinned_bytes(mappings);
}

}  // namespace gpuqual
