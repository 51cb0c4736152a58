#include "runner/supervisor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "runner/case_runner.hpp"
#include "runner/signals.hpp"
#include "runner/timestamp.hpp"

namespace gpuqual {
namespace {

using Cases = std::vector<const CaseRecord*>;

bool is_failure(const Entry& entry) {
  if (const auto* check = std::get_if<CheckResult>(&entry)) return check->status.bad();
  if (const auto* timing = std::get_if<TimingResult>(&entry)) return timing->status.bad();
  return std::holds_alternative<Incident>(entry);
}

Cases cases_where(const Run& run, const std::function<bool(const CaseRecord&)>& wanted) {
  Cases cases;
  for (const auto& record : run.cases()) {
    if (wanted(record)) cases.push_back(&record);
  }
  return cases;
}

void run_phase(const std::string& name, const Cases& cases, CaseRunner& runner, Console& console,
               const std::function<void(const CaseRecord&)>& step) {
  if (cases.empty()) return;
  console.begin_phase(name, cases.size());
  for (const auto* record : cases) {
    throw_if_interrupted();
    console.begin_case(record->description.id);
    step(*record);
  }
  runner.retire_worker();
}

void check_all(const Run& run, CaseRunner& runner, Console& console) {
  const auto cases = cases_where(run, [&](const CaseRecord& record) {
    const bool lacked_gpu = record.check && record.check->status.cause == Cause::no_gpu;
    return record.needs_check() || (lacked_gpu && run.latest_gpu().state == GpuState::ready);
  });
  run_phase("checking", cases, runner, console, [&](const CaseRecord& record) { runner.check(record.description); });
}

void time_round(const Run& run, int round, CaseRunner& runner, Console& console) {
  auto cases = cases_where(run, [&](const CaseRecord& record) { return record.needs_round(round); });
  // So that neither a warming card nor a case's neighbour biases every round in the same way.
  std::ranges::shuffle(cases, std::mt19937(std::random_device()()));
  run_phase(fmt::format("timing, round {} of {}", round, run.settings().rounds), cases, runner, console,
            [&](const CaseRecord& record) {
              runner.time(record.description, record.check ? record.check->digest : "", round);
            });
}

}  // namespace

std::optional<EarlyEnd> supervise(Record& record, const std::optional<Resumed>& resumed, const Launcher& launcher,
                                  Console& console) {
  const auto& run = record.run();
  std::optional<Entry> unrecorded_failure;
  try {
    CaseRunner runner(run, launcher, [&](const Entry& entry) {
      if (is_failure(entry)) unrecorded_failure = entry;
      record.append(entry);
      unrecorded_failure.reset();
    });
    if (resumed) record.append(*resumed);
    check_all(run, runner, console);
    for (int round = 1; round <= run.settings().rounds; ++round) time_round(run, round, runner, console);
    record.append(Finished{timestamp()});
    return std::nullopt;
  } catch (const std::runtime_error& stop) {
    return EarlyEnd{.reason = stop.what(), .unrecorded_failure = std::move(unrecorded_failure)};
  }
}

}  // namespace gpuqual
