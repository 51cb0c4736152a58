#include "analysis/completeness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "core/text.hpp"

namespace gpuqual {
namespace {

std::size_t skipped_without_gpu(const Run& run) {
  return static_cast<std::size_t>(std::ranges::count_if(run.cases(), [](const CaseRecord& record) {
    const auto* result = record.deciding_result();
    return result != nullptr && result->status.outcome == Outcome::skipped && result->status.cause == Cause::no_gpu;
  }));
}

/// What a case still lacks, in words that follow "3 cases". Empty if it is complete.
std::string_view gap_in(const CaseRecord& record, const RunSettings& settings) {
  if (record.needs_check()) return record.check ? "left out because the card was busy" : "not reached";
  for (int round = 1; round <= settings.last_round(); ++round) {
    if (!record.needs_round(round)) continue;
    const auto result = std::ranges::find(record.rounds, round, &TimingResult::round);
    if (result == record.rounds.end() && round > settings.rounds) continue;
    if (result == record.rounds.end()) return "with a timing round not reached";
    if (result->status.passed()) return "with timing disturbed by another job";
    return result->status.cause == Cause::busy ? "with a timing round skipped because the card was busy"
                                               : "with a timing round skipped";
  }
  return {};
}

}  // namespace

std::vector<std::string> run_failures(const Run& run) {
  std::vector<std::string> clauses;
  // Only a card that works makes up for a broken one: resuming on a node without any does not.
  const bool never_mended = run.machine().gpu.state == GpuState::broken && run.latest_gpu().state != GpuState::ready;
  const auto& gpu = never_mended ? run.machine().gpu : run.latest_gpu();
  if (gpu.state == GpuState::broken) {
    const auto why = gpu.problem.empty() ? "" : ": " + as_clause(gpu.problem);
    clauses.push_back("the GPU cannot be used" + why);
  } else if (gpu.state == GpuState::absent) {
    if (run.settings().require_gpu) clauses.emplace_back("--require-gpu was given and there is no GPU");
  } else if (const auto skipped = skipped_without_gpu(run); skipped > 0) {
    // The card was lost part of the way through, or came back only when the run was resumed.
    clauses.push_back("an NVIDIA card is present and CUDA could not start for " + counted(skipped, "case"));
  }
  if (!run.incidents().empty()) clauses.push_back(as_clause(run.incidents().front()));
  return clauses;
}

std::vector<std::string> run_gaps(const Run& run) {
  std::map<std::string_view, std::size_t> counts;
  for (const auto& record : run.cases()) {
    if (const auto gap = gap_in(record, run.settings()); !gap.empty()) ++counts[gap];
  }
  std::vector<std::string> clauses;
  if (!run.finished()) clauses.emplace_back("the run did not finish");
  for (const auto& [gap, count] : counts) clauses.push_back(fmt::format("{} {}", counted(count, "case"), gap));
  return clauses;
}

}  // namespace gpuqual
