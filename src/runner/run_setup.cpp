#include "runner/run_setup.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <random>
#include <set>
#include <unordered_set>

#include "results/flags.hpp"
#include "runner/queries.hpp"
#include "runner/sharding.hpp"
#include "runner/timestamp.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using SelectedCases = std::vector<SelectedCase>;

bool bound_by_arithmetic(const Description& description) {
  const auto bound = description.traits.find("bound");
  return bound != description.traits.end() && bound->second == "arithmetic";
}

/// The ids of the cases that measure what the timed GPU cases are held against.
std::set<std::string> ceilings_for(const SelectedCases& cases) {
  std::set<std::string> ids;
  for (const auto& one : cases) {
    if (!one.timed || !one.description.on_gpu) continue;
    ids.emplace(copy_case_id);
    if (bound_by_arithmetic(one.description)) ids.insert(fma_case_id(one.description.traits));
  }
  ids.erase("");
  return ids;
}

void add_ceilings(SelectedCases& cases, const Launcher& launcher) {
  Describer describer(launcher);
  for (const auto& id : ceilings_for(cases)) {
    const auto asked = std::ranges::find_if(cases, [&](const auto& one) { return one.description.id == id; });
    if (asked != cases.end()) {
      asked->timed = true;
    } else {
      cases.push_back({.description = describer.describe(id), .timed = true, .added = true});
    }
  }
}

/// From the cases that were selected to those that are run.
SelectedCases adjusted(SelectedCases cases, const RunSettings& settings, const GpuInfo& gpu, const Launcher& launcher) {
  for (auto& one : cases) one.timed = one.timed && !settings.check_only;
  // A busy GPU will be timed when the run is resumed, and no case can join it then.
  if (gpu.state == GpuState::ready || gpu.state == GpuState::busy) add_ceilings(cases, launcher);
  return cases;
}

KnownIssues narrowed_to(const SelectedCases& cases, KnownIssues issues) {
  std::unordered_set<std::string_view> ids;
  for (const auto& one : cases) ids.insert(one.description.id);
  for (auto& issue : issues) std::erase_if(issue.ids, [&](const std::string& id) { return !ids.contains(id); });
  std::erase_if(issues, [](const KnownIssue& issue) { return issue.ids.empty(); });
  return issues;
}

/// The verdict would otherwise speak for a GPU that was never tried.
void require_gpu_for_cap(const RunSettings& settings, const GpuInfo& gpu) {
  const auto most_bytes = memory_beside_context(gpu, 0);
  if (!settings.memory_bytes || !most_bytes || *settings.memory_bytes <= *most_bytes) return;
  throw UsageError(
      fmt::format("--memory {}: beside its context, this GPU has only {}. It can stand in for smaller ones.",
                  memory_size_word(*settings.memory_bytes), format_bytes(*most_bytes)));
}

void require_same_settings(const Run& run, const RunSettings& settings) {
  const auto flags = differing_flags(run.settings(), settings);
  if (flags.empty()) return;
  throw UsageError(fmt::format("cannot resume: the run was not started with that {}. Leave it out to go on as before.",
                               fmt::join(flags, ", ")));
}

void require_same_cases(const Run& run, const Selection& selection, const Launcher& launcher) {
  auto selected = Describer(launcher).select(selection);
  keep_shard(selected, run.settings().shard, run.settings().check_only);
  const auto cases = adjusted(std::move(selected), run.settings(), run.machine().gpu, launcher);
  const auto stranger = std::ranges::find_if(cases, [&](const SelectedCase& one) {
    const auto* recorded = run.find(one.description.id);
    return recorded == nullptr || recorded->timed != one.timed;
  });
  if (stranger == cases.end() && cases.size() == run.cases().size()) return;
  const auto difference = stranger != cases.end()
                              ? stranger->description.id + " was not asked for in this way"
                              : fmt::format("it has {} and these are {}", run.cases().size(), cases.size());
  throw UsageError(
      fmt::format("cannot resume: the run has other cases ({}). Name none to go on with its own.", difference));
}

/// A plugin that has gone since would otherwise be recorded as errors, for good.
void require_known_families(const Run& run, const Launcher& launcher) {
  Describer describer(launcher);
  std::set<std::string> families;
  for (const auto& record : run.cases()) {
    if (families.insert(record.description.family).second) describer.describe(record.description.id);
  }
}

void require_same_stack(const Machine& recorded, const Machine& present) {
  // What a busy GPU could not tell is no difference, and nothing will be run on it.
  if (present.gpu.state == GpuState::busy && version_differences(present, recorded).empty()) return;
  const auto differences = version_differences(recorded, present);
  if (differences.empty()) return;
  const auto problem = present.gpu.problem.empty() ? "" : fmt::format(" Here, {}", present.gpu.problem);
  throw UsageError(fmt::format("cannot resume on another stack: {}. Start a new run in another directory.{}",
                               fmt::join(differences, "; "), problem));
}

}  // namespace

std::string random_id() { return fmt::format("{:08x}{:08x}", std::random_device()(), std::random_device()()); }

RunHeader plan_new_run(SelectedCases cases, const Machine& machine, const RunSettings& settings,
                       const Launcher& launcher) {
  require_gpu_for_cap(settings, machine.gpu);
  RunHeader header{.started = timestamp(), .settings = settings, .machine = machine, .id = random_id()};
  header.share = keep_shard(cases, settings.shard, settings.check_only);
  // Another build may not know every case that this one's list names.
  header.known_issues = narrowed_to(cases, Describer(launcher.of_own_build()).known_issues(settings.known_issue_files));
  header.cases = adjusted(std::move(cases), settings, machine.gpu, launcher);
  return header;
}

void require_plugins_of_other_gpus(const std::vector<PluginFile>& theirs, const Machine& machine) {
  const auto differences = plugin_differences(theirs, machine.plugins);
  if (differences.empty()) return;
  throw UsageError(
      fmt::format("a plugin changed after the first GPU's run began: {}. Restore it and resume, or start a new run.",
                  fmt::join(differences, "; ")));
}

Resumed plan_resumption(const Run& run, const Selection& selection, const RunSettings& settings,
                        const Launcher& launcher) {
  require_same_settings(run, settings);
  if (selection.empty()) {
    require_known_families(run, launcher);
  } else {
    require_same_cases(run, selection, launcher);
  }
  Resumed resumed{.time = timestamp(), .machine = probe_machine(launcher)};
  require_same_stack(run.machine(), resumed.machine);
  return resumed;
}

}  // namespace gpuqual
