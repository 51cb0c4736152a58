#include "runner/opening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runner/queries.hpp"
#include "runner/request.hpp"
#include "runner/timestamp.hpp"

namespace gpuqual {
namespace {

using SelectedCases = std::vector<SelectedCase>;

void add_copy_case(SelectedCases& cases, const Launcher& launcher) {
  const auto copy = std::ranges::find_if(cases, [](const auto& one) { return one.description.id == copy_case_id; });
  if (copy != cases.end()) {
    copy->timed = true;
  } else {
    cases.push_back({.description = Describer(launcher).describe(std::string(copy_case_id)), .timed = true});
  }
}

/// From the cases that were selected to those that are run.
SelectedCases adjusted(SelectedCases cases, const RunSettings& settings, const GpuInfo& gpu, const Launcher& launcher) {
  for (auto& one : cases) one.timed = one.timed && !settings.check_only;
  const bool times_gpu =
      std::ranges::any_of(cases, [](const auto& one) { return one.timed && one.description.on_gpu; });
  // A busy card will be timed when the run is resumed, and no case can join it then.
  if (times_gpu && (gpu.state == GpuState::ready || gpu.state == GpuState::busy)) add_copy_case(cases, launcher);
  return cases;
}

void require_same_settings(const Run& run, const RunSettings& settings) {
  const auto flags = differing_flags(run.settings(), settings);
  if (flags.empty()) return;
  throw UsageError(fmt::format("cannot resume: the run was not started with that {}. Leave it out to go on as before.",
                               fmt::join(flags, ", ")));
}

void require_same_cases(const Run& run, const Selection& selection, const Launcher& launcher) {
  auto selected = Describer(launcher).select(selection);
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
  // What a busy card could not tell is no difference, and nothing will be run on it.
  if (present.gpu.state == GpuState::busy && stack_differences(present, recorded).empty()) return;
  const auto differences = stack_differences(recorded, present);
  if (differences.empty()) return;
  const auto problem = present.gpu.problem.empty() ? "" : fmt::format(" Here, {}", present.gpu.problem);
  throw UsageError(fmt::format("cannot resume on another stack: {}. Start a new run in another folder.{}",
                               fmt::join(differences, "; "), problem));
}

}  // namespace

RunHeader plan_new_run(const Selection& selection, const RunSettings& settings, const Launcher& launcher) {
  RunHeader header{.started = timestamp(), .settings = settings};
  header.cases = Describer(launcher).select(selection);
  header.machine = probe_machine(launcher);
  header.cases = adjusted(std::move(header.cases), settings, header.machine.gpu, launcher);
  return header;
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
