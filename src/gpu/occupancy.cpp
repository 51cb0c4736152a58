#include "gpu/occupancy.hpp"

#include <algorithm>

namespace gpuqual {
namespace {

/// A CUDA context holds more than this, and the driver alone holds less.
constexpr std::uint64_t smallest_job_bytes = std::uint64_t{200} << 20U;

Others counting_hidden_job(int listed, std::uint64_t bytes, const CardUse& use) {
  const bool hidden = listed == 0 && !use.draws && bytes >= smallest_job_bytes;
  return {.jobs = hidden ? 1 : listed, .bytes = bytes};
}

}  // namespace

Others others_before_start(const CardUse& use) {
  return counting_hidden_job(static_cast<int>(use.compute.size()), use.used_bytes, use);
}

Others others_beside(unsigned pid, const CardUse& use, const Others& at_start) {
  if (use.compute.empty()) return at_start;
  const auto listed = static_cast<int>(use.compute.size()) - 1;
  const auto own = listed == 0 ? use.compute.begin() : std::ranges::find(use.compute, pid, &CardUse::Process::pid);
  const auto own_bytes = own == use.compute.end() ? std::nullopt : own->bytes;
  if (!own_bytes) return counting_hidden_job(listed, at_start.bytes, use);
  return counting_hidden_job(listed, use.used_bytes - std::min(use.used_bytes, *own_bytes), use);
}

}  // namespace gpuqual
