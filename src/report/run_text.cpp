#include "report/run_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/ranges.hpp"
#include "analysis/run_result.hpp"
#include "analysis/timing_noise.hpp"
#include "results/flags.hpp"
#include "results/machine.hpp"
#include "util/host.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using Clauses = std::vector<std::string>;

/// Such as "1 failed, 7 passed, 2 skipped (4 timed)". Every case is in exactly one count before the brackets.
std::string counts_text(const OutcomeCounts& counts) {
  Clauses parts{fmt::format("{} failed", counts.failed)};
  if (counts.errors > 0) parts.push_back(counted(counts.errors, "error"));
  parts.push_back(fmt::format("{} passed", counts.passed));
  if (counts.known > 0) parts.push_back(counted(counts.known, "known failure"));
  if (counts.skipped > 0) parts.push_back(fmt::format("{} skipped", counts.skipped));
  if (counts.not_run > 0) parts.push_back(fmt::format("{} not run", counts.not_run));
  return fmt::format("{} ({} timed)", fmt::join(parts, ", "), counts.timed);
}

/// Names the GPU and its driver. Returns "" if there is no GPU.
std::string gpu_clause(const RunResult& run) {
  const auto& gpu = run.machine.gpu.name.empty() ? run.first_gpu : run.machine.gpu;
  Clauses parts;
  if (!gpu.name.empty()) parts.push_back(gpu.name);
  if (!gpu.driver.empty()) parts.push_back("driver " + gpu.driver);
  return fmt::format("{}", fmt::join(parts, ", "));
}

Clauses caveats_of(const RunResult& run, Verdict verdict, const OutcomeCounts& counts) {
  const auto& settings = run.settings;
  Clauses caveats;
  if (counts.checked_on_gpu == 0) caveats.emplace_back("no GPU was tested");
  if (settings.shard) caveats.push_back("only shard " + shard_text(*settings.shard));
  if (const auto shards = settings.merged_shards) {
    caveats.push_back("merged from " + counted(static_cast<std::size_t>(*shards), "shard"));
  }
  if (settings.memory_bytes) caveats.push_back(memory_clause(settings));
  const bool resumable =
      verdict.status() == VerdictStatus::no_verdict && std::ranges::any_of(verdict.reasons, is_resumable);
  // The verdict's first clause already counts the failed cases.
  std::erase_if(verdict.reasons, [](const Reason& reason) { return reason.kind == ReasonKind::cases_failed; });
  for (const auto& entry : unexpected_libraries(run)) caveats.push_back(unexpected_library_clause(run, entry));
  for (const auto& clauses : {variable_clauses(run), own_known_issues(settings), clauses_of(verdict)}) {
    caveats.insert(caveats.end(), clauses.begin(), clauses.end());
  }
  if (resumable) caveats.emplace_back("--resume completes it");
  return caveats;
}

std::string ids_text(const std::vector<const CaseResult*>& cases) {
  constexpr std::size_t most = 5;
  return some_of(map_to_vector(cases, &CaseResult::id), most);
}

std::string fitness_as_baseline(const RunResult& run, const Verdict& verdict, const OutcomeCounts& counts) {
  if (!verdict.passed()) return "Not fit to be a baseline: it did not pass.";
  const auto noise = noise_of(run, Thresholds(run.settings.thresholds));
  const auto timed = counted(noise.timed, "timed case");
  const std::string_view scope = counts.checked_on_gpu > 0 ? "" : " for the CPU alone";
  if (noise.timed == 0)
    return fmt::format("Fit to be a baseline{}, for correctness but not for speed: nothing was timed.", scope);
  if (noise.tolerable()) {
    return fmt::format("Fit to be a baseline{}: {} of {} steady enough to compare{}.", scope,
                       noise.timed - noise.noisy.size(), timed,
                       noise.noisy.empty() ? "" : ", but not " + ids_text(noise.noisy));
  }
  if (run.settings.last_round() == 1) return "Not fit to be a baseline: one round says nothing about noise.";
  return fmt::format(
      "Not fit to be a baseline: {} of {} too noisy to compare, especially {}. Before upgrading, run again on a quiet "
      "machine or with a higher --max-rounds.",
      noise.noisy.size(), timed, ids_text(noise.unusable.empty() ? noise.noisy : noise.unusable));
}

}  // namespace

std::string unexpected_library_clause(const RunResult& run, const UnexpectedLibrary& entry) {
  const auto* choice = chosen_source(run) == LibrarySource::toolkit_flag ? "--toolkit" : "CUDA_HOME";
  const auto& [kind, library, used_by] = entry;
  if (kind == UnexpectedLibrary::Kind::dependency)
    return fmt::format("{} {} is from a different installation than {}", library->name, library->version,
                       used_by->name);
  if (kind == UnexpectedLibrary::Kind::second_copy)
    return fmt::format("{} was loaded twice, from the default location and from {}", library->name, choice);
  const auto* source = library->source == LibrarySource::library_path ? "LD_LIBRARY_PATH" : "the default location";
  return fmt::format("{} came from {}, not from {}", library->name, source, choice);
}

std::string memory_clause(const RunSettings& settings) {
  return settings.memory_bytes ? "under --memory " + memory_size_argument(*settings.memory_bytes)
                               : "with the whole GPU";
}

Clauses own_known_issues(const RunSettings& settings) {
  const auto& files = settings.known_issue_files;
  if (files.empty()) return {};
  return {fmt::format("with the known issues of {}", fmt::join(files, " and "))};
}

Clauses variable_clauses(const RunResult& run) {
  Clauses settings;
  for (const auto& [name, value] : result_variables(run.machine.host)) settings.push_back(name + '=' + abridged(value));
  if (settings.empty()) return {};
  return {fmt::format("with {}", fmt::join(settings, " and "))};
}

RunText run_text(const RunResult& run, const Verdict& verdict, Privacy privacy) {
  const Redactor redactor(privacy, {&run});
  const auto counts = count_outcomes(run.cases);
  RunText text{.verdict = {.status = verdict.status(), .clauses = {counts_text(counts)}},
               .caveats = caveats_of(run, verdict, counts),
               .notes = notes_on(run),
               .fitness = printable(fitness_as_baseline(run, verdict, counts)),
               .flags = redactor.text(execution_flags(run.settings)),
               .machine = redactor.machine(run.machine)};
  for (auto* sentences : {&text.caveats, &text.notes}) {
    for (auto& sentence : *sentences) sentence = redactor.text(std::move(sentence));
  }
  auto& clauses = text.verdict.clauses;
  if (auto gpu = gpu_clause(run); !gpu.empty()) clauses.push_back(redactor.text(std::move(gpu)));
  clauses.insert(clauses.end(), text.caveats.begin(), text.caveats.end());
  return text;
}

}  // namespace gpuqual
