#include "gpu/gpu_processes.hpp"

#include <algorithm>

namespace gpuqual {
namespace {

using Kind = GpuProcesses::Kind;
using Process = GpuProcesses::Process;

/// A CUDA context uses more memory than this, and the driver alone uses less.
constexpr std::uint64_t smallest_job_bytes = std::uint64_t{200} << 20U;
/// A graphics program that uses more memory than this is assumed to be a renderer or a simulator.
constexpr std::uint64_t largest_desktop_bytes = std::uint64_t{1} << 30U;
/// A desktop that only redraws a clock or a terminal stays below this SM utilisation.
constexpr unsigned busy_desktop_percent = 5;

bool is_job(const Process& process) {
  if (process.kind == Kind::graphics) return process.bytes.value_or(0) > largest_desktop_bytes;
  return process.kind != Kind::mps_server;
}

bool computes(const Process& process) {
  if (process.kind == Kind::mps_server) return false;
  if (process.kind == Kind::mps_client || !process.sm_percent) return is_job(process);
  return *process.sm_percent >= (process.kind == Kind::graphics ? busy_desktop_percent : 1);
}

bool memory_shows_hidden_job(const GpuProcesses& use) {
  if (use.has_graphics || use.may_hold_page_cache) return false;
  auto unexplained = use.used_bytes;
  for (const auto& process : use.compute) unexplained -= std::min(unexplained, process.bytes.value_or(unexplained));
  return unexplained >= smallest_job_bytes;
}

/// The listed processes that could be this process. The result is empty if the driver does not list this process.
std::vector<const Process*> own_candidates(unsigned pid, const GpuProcesses& use, const OtherProcesses& at_start) {
  std::vector<const Process*> jobs;
  std::vector<const Process*> newcomers;
  for (const auto& process : use.compute) {
    if (process.pid == pid) return {&process};
    if (!is_job(process)) continue;
    jobs.push_back(&process);
    if (std::ranges::count(at_start.pids, process.pid) == 0) newcomers.push_back(&process);
  }
  // Some sandboxes list every process under the same PID.
  return newcomers.empty() ? jobs : newcomers;
}

OtherProcesses count_others(const GpuProcesses& use, const std::vector<const Process*>& own, bool hidden_job) {
  OtherProcesses others{.hidden_job = hidden_job};
  for (const auto& process : use.compute) {
    if (std::ranges::count(own, &process) > 0) continue;
    others.jobs += is_job(process) ? 1 : 0;
    others.computing += computes(process) ? 1 : 0;
  }
  // Processes that cannot be distinguished from this one are all assumed to run kernels.
  const int indistinguishable = std::max(0, static_cast<int>(own.size()) - 1);
  const int hidden = hidden_job ? 1 : 0;
  others.jobs = std::max(others.jobs + indistinguishable, hidden);
  others.computing = std::max({others.computing + indistinguishable, hidden, use.unlisted_computing});
  return others;
}

}  // namespace

OtherProcesses others_before_start(const GpuProcesses& use) {
  auto others = count_others(use, {}, memory_shows_hidden_job(use));
  others.bytes = use.used_bytes;
  for (const auto& process : use.compute) others.pids.push_back(process.pid);
  return others;
}

OtherProcesses others_after_start(unsigned pid, const GpuProcesses& use, const OtherProcesses& at_start) {
  const auto own = own_candidates(pid, use, at_start);
  const auto own_bytes = own.size() == 1 ? own.front()->bytes : std::nullopt;
  // If this process's memory is not known, what it has allocated since would look like a hidden job.
  auto others = count_others(use, own, own_bytes ? memory_shows_hidden_job(use) : at_start.hidden_job);
  others.bytes = own_bytes ? use.used_bytes - std::min(use.used_bytes, *own_bytes) : at_start.bytes;
  return others;
}

}  // namespace gpuqual
