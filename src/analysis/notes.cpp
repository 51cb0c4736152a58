#include "analysis/notes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "analysis/known_cases.hpp"
#include "core/text.hpp"

namespace gpuqual {
namespace {

using Notes = std::vector<std::string>;

/// The worst that any check or round met.
struct Surroundings {
  std::set<std::string> throttles;
  std::size_t throttled_cases = 0;
  int other_processes = 0;
  std::uint64_t others_bytes = 0;
};

Surroundings surroundings_of(const Run& run) {
  Surroundings seen{.other_processes = std::max(run.machine().gpu.other_processes, run.latest_gpu().other_processes)};
  for (const auto& record : run.cases()) {
    bool throttled = false;
    const auto take = [&](const Conditions& conditions) {
      throttled = throttled || !conditions.throttles.empty();
      seen.throttles.insert(conditions.throttles.begin(), conditions.throttles.end());
      seen.other_processes = std::max(seen.other_processes, conditions.other_processes);
      seen.others_bytes = std::max(seen.others_bytes, conditions.others_bytes);
    };
    // Such a check takes the other workers for other jobs.
    if (record.check && !record.checked_in_parallel()) take(record.check->conditions);
    for (const auto& round : record.rounds) take(round.conditions);
    if (throttled) ++seen.throttled_cases;
  }
  return seen;
}

std::string_view why_skipped(Cause cause) {
  switch (cause) {
    case Cause::no_gpu:
      return "no usable GPU";
    case Cause::too_large:
      return "too large for the memory";
    case Cause::busy:
      return "another job was using the card";
    case Cause::unsupported:
      return "outside the library's documented support";
    default:
      return "no cause on record";
  }
}

void note_skips(Notes& notes, const std::vector<Figures>& cases) {
  std::map<Cause, std::size_t> skips;
  for (const auto& one : cases) {
    if (one.outcome == Outcome::skipped) ++skips[one.cause];
  }
  for (const auto& [cause, count] : skips) {
    const auto* advice = cause == Cause::too_large ? " For one on the card, gpuqual fit CASE says what would do." : "";
    notes.push_back(fmt::format("Skipped {}: {}.{}", counted(count, "case"), why_skipped(cause), advice));
  }
}

void note_fixed(Notes& notes, const std::vector<Figures>& cases) {
  for (const auto& [issue, ids] : cases_by_known_issue(cases, Outcome::passed)) {
    notes.push_back(fmt::format("Fixed: {} passed, though listed as a known issue of {}.", ids, issue));
  }
}

void note_throttling(Notes& notes, const Surroundings& seen) {
  if (seen.throttles.empty()) return;
  const auto during = counted(seen.throttled_cases, "case");
  if (seen.throttles == std::set<std::string>{"power cap"}) {
    notes.push_back(fmt::format("The card met its power cap during {}, which is normal under load.", during));
  } else {
    notes.push_back(fmt::format("The card was throttled during {} ({}), so times may be longer than usual.", during,
                                fmt::join(seen.throttles, ", ")));
  }
}

void note_other_processes(Notes& notes, const Surroundings& seen) {
  if (seen.other_processes <= 0) return;
  const auto holding = seen.others_bytes > 0 ? ", holding up to " + format_bytes(seen.others_bytes) : "";
  notes.push_back(fmt::format("Other processes used the card: up to {} at once{}.", seen.other_processes, holding));
}

void note_crowded_out(Notes& notes, const Run& run) {
  std::size_t count = 0;
  std::string example;
  for (const auto& record : run.cases()) {
    if (!record.check || !record.check->observations.contains(crowded_out_key) || count++ > 0) continue;
    example = fmt::format("{}: {}", record.description.id, record.check->observations.at(crowded_out_key));
  }
  if (count == 0) return;
  notes.push_back(fmt::format("Checked {} again alone, for want of memory beside other workers, such as {}.",
                              counted(count, "case"), example));
}

void note_ungated(Notes& notes, const Run& run) {
  const auto count = std::ranges::count_if(run.cases(), [](const CaseRecord& record) {
    return !record.description.host_driven && timing_methods(record).contains("events");
  });
  if (count == 0) return;
  notes.push_back(fmt::format("Launch gaps could not be kept out of {}: see timing_method in results.csv.",
                              counted(static_cast<std::size_t>(count), "case")));
}

void note_leaks(Notes& notes, const std::vector<Figures>& cases) {
  const auto leaked = [](const Figures& one) { return one.memory.leaked_bytes.value_or(0); };
  const auto count = std::ranges::count_if(cases, [&](const Figures& one) { return leaked(one) > 0; });
  if (count == 0) return;
  const auto& worst = *std::ranges::max_element(cases, {}, leaked);
  notes.push_back(fmt::format("Device memory leaked in {}; the most was {} for each plan of {}.",
                              counted(static_cast<std::size_t>(count), "case"), format_bytes(leaked(worst)), worst.id));
}

void note_sampling(Notes& notes, const std::vector<Figures>& cases, const GpuInfo& gpu) {
  const auto count = std::ranges::count_if(cases, &Figures::memory_sampled);
  if (count == 0) return;
  const bool explained = !gpu.memory_tracing.empty() && gpu.memory_tracing != "on";
  notes.push_back(fmt::format("Memory was sampled, not traced, in {}, so a short peak may have been missed{}.",
                              counted(static_cast<std::size_t>(count), "case"),
                              explained ? " (" + gpu.memory_tracing + ")" : ""));
}

}  // namespace

std::vector<std::string> notes_on(const Run& run, const std::vector<Figures>& cases) {
  Notes notes;
  // The verdict's line gives the first incident.
  for (std::size_t i = 1; i < run.incidents().size(); ++i) notes.push_back("Later incident: " + run.incidents()[i]);
  note_skips(notes, cases);
  note_fixed(notes, cases);
  const auto& gpu = run.latest_gpu();
  const bool unavailable = gpu.state == GpuState::absent || gpu.state == GpuState::busy;
  if (unavailable && !gpu.problem.empty()) notes.push_back("GPU: " + gpu.problem);
  const auto seen = surroundings_of(run);
  note_throttling(notes, seen);
  note_other_processes(notes, seen);
  if (!gpu.lists_processes.value_or(true)) {
    notes.emplace_back("The driver does not list the card's processes here, so another job may have gone unseen.");
  }
  note_crowded_out(notes, run);
  note_ungated(notes, run);
  note_leaks(notes, cases);
  note_sampling(notes, cases, gpu);
  notes.insert(notes.end(), run.machine().problems.begin(), run.machine().problems.end());
  std::ranges::transform(notes, notes.begin(), printable);
  return notes;
}

}  // namespace gpuqual
