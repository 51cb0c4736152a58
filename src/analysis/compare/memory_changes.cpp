#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>

#include "analysis/compare/finding.hpp"
#include "analysis/ranges.hpp"

namespace gpuqual {
namespace {

using Bytes = std::optional<std::uint64_t>;

// A size has changed if it differs both by this fraction and by the minimum number of bytes for its kind.
constexpr double min_share = 0.03;
constexpr double min_traced_bytes = 0x1p20;
/// A sampled peak includes loaded code and the driver's rounding. A sampled leak includes only the rounding.
constexpr double min_sampled_peak_bytes = 0x1p26;
constexpr double min_sampled_leak_bytes = 0x1p24;
/// A smaller change in one-time allocations is negligible next to a CUDA context of half a GiB.
constexpr double min_once_bytes = 0x1p24;
/// The driver and the heap both hand out memory in blocks that neighbouring allocations share.
constexpr double min_plan_bytes = 0x1p25;
constexpr double min_process_bytes = 0x1p26;
/// An upper bound on the size of the code that any one case loads. An SVD in cuSOLVER has loaded 236 MiB.
constexpr double max_code_bytes = 0x1p28;

FindingKind kind_of(MemoryKind kind, bool grown) {
  if (kind == MemoryKind::leak) return grown ? FindingKind::leak : FindingKind::smaller_leak;
  if (!grown) return FindingKind::less_memory;
  if (kind == MemoryKind::plan_host || kind == MemoryKind::process_host) return FindingKind::host_memory;
  return kind >= MemoryKind::process_gpu ? FindingKind::process_memory : FindingKind::memory;
}

/// Collects the memory findings of one case, or of the whole run if both pointers of the pair are null.
class MemoryChanges {
 public:
  MemoryChanges(const CasePair& pair, std::vector<Finding>& findings) : pair_(pair), findings_(findings) {}

  /// Adds a finding if both sizes were recorded and differ by enough. Returns true if the finding is a growth.
  bool compare(MemoryKind kind, Bytes before, Bytes after, double min_bytes) {
    if (!before || !after) return false;
    const auto was = static_cast<double>(*before);
    const auto now = static_cast<double>(*after);
    if (std::abs(now - was) < std::max(min_bytes, min_share * std::min(was, now))) return false;
    findings_.push_back({.kind = kind_of(kind, now > was),
                         .id = pair_.after == nullptr ? std::string(whole_run_id) : pair_.after->id,
                         .pair = pair_,
                         .memory = kind,
                         .before = was,
                         .after = now,
                         .ratio = was > 0 ? std::optional(now / was) : std::nullopt});
    return now > was;
  }

  /// Like `compare`, but ignores a decrease.
  bool compare_growth(MemoryKind kind, Bytes before, Bytes after, double min_bytes) {
    return after > before && compare(kind, before, after, min_bytes);
  }

 private:
  CasePair pair_;
  std::vector<Finding>& findings_;
};

double growth_of(Bytes before, Bytes after) {
  return before && after ? std::max(0.0, static_cast<double>(*after) - static_cast<double>(*before)) : 0;
}

/// Returns the size of the data, which is the same in both runs. So if the size of the case's buffers differs, they
/// include a work area, such as the workspace of cuBLASLt, and that is left out.
std::uint64_t shared_data_bytes(const CasePair& pair) {
  const bool has_work_buffer = pair.before->memory.data_bytes != pair.after->memory.data_bytes;
  const auto data_of = [&](const CaseResult& one) {
    const auto bytes = one.memory.data_bytes.value_or(0);
    const auto most_work_bytes = bytes - one.operand_bytes.value_or(0);
    return bytes - (has_work_buffer ? std::min(one.memory.reported_bytes.value_or(0), most_work_bytes) : 0);
  };
  return std::min(data_of(*pair.before), data_of(*pair.after));
}

/// True if the libraries' one-time allocations were charged to the same cases in both runs. Each new worker process
/// repeats them, during the first case that needs them.
bool same_workers(const RunPair& runs) {
  const auto alike = [](const CasePair& pair) { return pair.before->passed() == pair.after->passed(); };
  return runs.same_order() && runs.before.settings.merged_shards == runs.after.settings.merged_shards &&
         !runs.before.resumed && !runs.after.resumed && std::ranges::all_of(runs.pairs, alike);
}

void add_allocated_once(const RunPair& runs, MemoryChanges& changes) {
  const double min_bytes = runs.count(&CasePair::memory_sampled) > 0 ? max_code_bytes : min_once_bytes;
  std::uint64_t before_bytes = 0;
  std::uint64_t after_bytes = 0;
  std::uint64_t max_after_bytes = 0;
  for (const auto& pair : runs.pairs) {
    if (!pair.both_passed() || !pair.before->memory.process_bytes) continue;
    const auto bytes = pair.after->memory.process_bytes.value_or(0);
    max_after_bytes = std::max(max_after_bytes, bytes);
    if (pair.after->shared_gpu) continue;
    before_bytes += pair.before->memory.process_bytes.value_or(0);
    after_bytes += bytes;
  }
  if (same_workers(runs) && changes.compare(MemoryKind::allocated_once, before_bytes, after_bytes, min_bytes)) return;
  // Whatever the order of cases, no single case can be charged more than the sum of all distinct earlier amounts.
  std::set<std::uint64_t> amounts;
  for (const auto& one : runs.before.cases) amounts.insert(one.memory.process_bytes.value_or(0));
  const auto all_before_bytes = std::accumulate(amounts.begin(), amounts.end(), std::uint64_t{0});
  if (changes.compare_growth(MemoryKind::allocated_once, all_before_bytes, max_after_bytes, min_bytes)) return;
  // The total can grow by at most that sum for each worker process that the later run may have started in addition.
  const auto& later = runs.after;
  const auto workers = later.hosts.size() +
                       static_cast<std::size_t>(std::max(later.settings.merged_shards.value_or(0), 0)) +
                       runs.count([](const CasePair& pair) {
                         return !pair.both_passed() || pair.before->shared_gpu != pair.after->shared_gpu;
                       });
  changes.compare_growth(MemoryKind::allocated_once, before_bytes + workers * all_before_bytes, after_bytes, min_bytes);
}

void add_resident(const RunPair& runs, MemoryChanges& changes, MemoryChanges& unjudged) {
  const auto& before = runs.before;
  const auto& after = runs.after;
  const auto timed = [](const RunResult& run) {
    return count_where(run.cases, [](const auto& one) { return !one.rounds.empty(); });
  };
  const auto common = runs.count(&CasePair::both_timed);
  const bool same_shards = before.settings.merged_shards == after.settings.merged_shards;
  const bool same_cases = same_shards && timed(before) == common && timed(after) == common;
  const auto compare = [&](MemoryKind kind, Bytes was, Bytes now) {
    if (same_cases) return changes.compare(kind, was, now, min_process_bytes);
    // A worker that times other cases loads other code, though a CPU case loads none on the GPU.
    const auto new_cases = runs.count([&](const CasePair& pair) {
      return pair.after != nullptr && !pair.after->rounds.empty() && !pair.both_timed() &&
             (pair.after->on_gpu || kind == MemoryKind::process_host);
    });
    const auto code_bytes = static_cast<double>(std::max<std::size_t>(new_cases, same_shards ? 0 : 1)) * max_code_bytes;
    if (changes.compare_growth(kind, was, now, std::max(min_process_bytes, code_bytes))) return true;
    unjudged.compare_growth(kind, was, now, min_process_bytes);
    return false;
  };
  compare(MemoryKind::process_host, before.process_host_bytes, after.process_host_bytes);
  // The size of a context follows from the number of multiprocessors.
  if (runs.different_gpus() || compare(MemoryKind::process_gpu, before.process_gpu_bytes, after.process_gpu_bytes))
    return;
  if (before.conditions.other_processes > 0 || after.conditions.other_processes > 0) return;
  changes.compare_growth(MemoryKind::context, before.machine.gpu.context_bytes, after.machine.gpu.context_bytes,
                         min_process_bytes);
}

}  // namespace

void add_memory_changes(const CasePair& pair, std::vector<Finding>& findings) {
  const auto& before = pair.before->memory;
  const auto& after = pair.after->memory;
  const bool sampled = pair.memory_sampled();
  MemoryChanges changes(pair, findings);
  if (before.peak_bytes && after.peak_bytes) {
    const auto data_bytes = std::min({shared_data_bytes(pair), *before.peak_bytes, *after.peak_bytes});
    changes.compare(MemoryKind::peak, *before.peak_bytes - data_bytes, *after.peak_bytes - data_bytes,
                    sampled ? min_sampled_peak_bytes : min_traced_bytes);
  }
  // The work area and the plan's memory are mostly part of the peak, so only growth beyond the peak's is reported.
  const double explained_bytes = growth_of(before.peak_bytes, after.peak_bytes);
  changes.compare_growth(MemoryKind::work_area, before.reported_bytes, after.reported_bytes,
                         explained_bytes + min_traced_bytes);
  changes.compare_growth(MemoryKind::plan_gpu, pair.before->plan_gpu_bytes, pair.after->plan_gpu_bytes,
                         explained_bytes + min_plan_bytes);
  changes.compare(MemoryKind::plan_host, pair.before->plan_host_bytes, pair.after->plan_host_bytes, min_plan_bytes);
  changes.compare(MemoryKind::leak, before.leaked_bytes, after.leaked_bytes, sampled ? min_sampled_leak_bytes : 1);
}

void add_process_memory_changes(const RunPair& runs, std::vector<Finding>& findings, std::vector<Finding>& unjudged) {
  MemoryChanges changes({}, findings);
  MemoryChanges unjudged_changes({}, unjudged);
  add_allocated_once(runs, changes);
  add_resident(runs, changes, unjudged_changes);
}

}  // namespace gpuqual
