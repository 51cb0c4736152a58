#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "analysis/compare/times.hpp"
#include "analysis/ranges.hpp"
#include "report/comparison_text.hpp"
#include "report/finding_text.hpp"
#include "report/summary/soak_rows.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using Notes = std::vector<std::string>;

std::string controls_sentence(const Controls& controls) {
  if (controls.times().empty())
    return "No machine/ case was timed in both runs, so a slower GPU cannot be told from slower code.";
  const auto changes = map_to_vector(controls.times(), [](const TimeChange& one) {
    return one.subject->id + ' ' + change_text(one.ratio.value_or(1));
  });
  if (controls.any_slower()) {
    return fmt::format("GPU bandwidth or FLOP rate has dropped: {}. Check its clocks, power limit, cooling and driver.",
                       fmt::join(changes, ", "));
  }
  return fmt::format("{}: {}.",
                     controls.all_settled() ? "GPU bandwidth and FLOP rate have not dropped"
                                            : "GPU bandwidth and FLOP rate are inconclusive",
                     fmt::join(changes, ", "));
}

std::string_view kind_of_work(const Sensitivity& one) {
  if (one.measure == Measure::execution) return one.on_host ? "work that depends on the host" : "execution on the GPU";
  return one.measure == Measure::planning ? "planning" : "planning with an empty cache";
}

void note_sensitivities(Notes& notes, const std::vector<Sensitivity>& sensitivities) {
  if (sensitivities.empty()) return;
  const auto parts = map_to_vector(sensitivities, [](const Sensitivity& one) {
    return fmt::format("{} {} ({})", kind_of_work(one), change_text(one.median), change_text(one.worst));
  });
  notes.push_back(
      fmt::format("Smallest detectable slowdown, in the median case (and the worst): {}.", fmt::join(parts, "; ")));
}

void note_runs(Notes& notes, const Comparison& comparison) {
  if (comparison.maybe_swapped && !SoftwareChange(comparison.runs).is_upgrade)
    notes.emplace_back("The later run was started first. Are the two swapped?");
  for (const auto& [noise, name] :
       {std::pair(&comparison.noise_before, "earlier"), {&comparison.noise_after, "later"}}) {
    if (noise->tolerable()) continue;
    notes.push_back(
        fmt::format("The {} run is too noisy to be a baseline, in {} of {}, especially {}. Was the machine busy?", name,
                    noise->noisy.size(), counted(noise->timed, "timed case"), noise->noisy.front()->id));
  }
  if (!comparison.runs.different_nodes()) return;
  notes.emplace_back(
      "The runs are from different GPUs or hosts. Planning, transfers, launches and CPU work differ between nodes, so "
      "they count as slower only beyond 2x. Between the threshold and 2x they are unclear.");
}

bool only_power_capped(const RunPair& runs) {
  const auto& before = runs.before.conditions.throttles_while_timing;
  return before == runs.after.conditions.throttles_while_timing && before == std::set<std::string>{"power cap"};
}

void note_throttling(Notes& notes, const RunPair& runs) {
  const auto& before = runs.before.conditions.throttles_while_timing;
  const auto& after = runs.after.conditions.throttles_while_timing;
  if ((before.empty() && after.empty()) || only_power_capped(runs)) return;
  const auto text = [](const std::set<std::string>& throttles) {
    return throttles.empty() ? "nothing" : fmt::format("{}", fmt::join(throttles, " and "));
  };
  notes.push_back(fmt::format("The GPU was throttled by {} before, and by {} after.", text(before), text(after)));
}

void note_not_compared(Notes& notes, const Comparison& comparison) {
  constexpr std::array why_not{"",
                               "a run does not say whether its cache was empty",
                               "a run used --kernel-cache",
                               "a run was merged from shards",
                               "a run was resumed",
                               "the runs did not check the same cases alone, in the same order"};
  const auto& runs = comparison.runs;
  if (runs.after.joined) {
    if (std::ranges::count(comparison.times, Measure::first_planning, &TimeChange::measure) == 0)
      notes.emplace_back(
          "Planning with an empty kernel cache was not compared. The comparisons of single runs say why.");
  } else if (const auto plans = first_plans_of(runs);
             plans != FirstPlans::comparable && !runs.after.libraries.empty()) {
    notes.push_back(fmt::format("Planning with an empty kernel cache was not compared: {}.",
                                why_not.at(static_cast<std::size_t>(plans))));
  }
  if (const auto names = uncompared_measures(comparison); !names.empty())
    notes.push_back(fmt::format("Not compared, since one run did not record them: {}.", fmt::join(names, "; ")));
  for (const auto& clause : unjudged_memory_clauses(comparison))
    notes.push_back(fmt::format("Not compared: {}. To judge it, time the same cases in both runs.", clause));
}

void note_coverage(Notes& notes, const RunPair& runs) {
  const auto add = [&](std::size_t count, std::string_view opening, std::string_view rest) {
    if (count > 0) notes.push_back(fmt::format("{} {}{}.", opening, counted(count, "case"), rest));
  };
  add(runs.count(&CasePair::is_new), "Only the later run has", "");
  add(runs.count(&CasePair::newly_timed), "Only the later run timed", "");
  add(runs.count(
          [](const CasePair& pair) { return pair.in_both() && pair.before->skipped() && pair.after->skipped(); }),
      "Both runs skipped", "");
  add(runs.count(&CasePair::memory_sampled), "Memory was sampled, not traced, in",
      ", so small changes could not be detected");
}

}  // namespace

Clauses uncompared_measures(const Comparison& comparison) {
  constexpr std::array titles{"peak memory",
                              "leaks",
                              "the reported work area",
                              "memory that is allocated once",
                              "planning with an empty kernel cache",
                              "the host's time in a call",
                              "the GPU memory that a plan holds",
                              "the host memory that a plan holds",
                              "the GPU memory of the context and loaded code",
                              "the host memory of the process",
                              "determinism"};
  auto names = map_to_vector(comparison.not_compared,
                             [&](auto value) { return std::string(titles.at(static_cast<std::size_t>(value))); });
  if (comparison.runs.before.is_of_first_release() != comparison.runs.after.is_of_first_release())
    names.emplace_back("environment variables");
  return names;
}

Clauses unjudged_memory_clauses(const Comparison& comparison) {
  return map_to_vector(comparison.unjudged_memory, [](const Finding& one) {
    return fmt::format("the process's {} memory, which grew by {}, since its workers timed other cases",
                       one.memory == MemoryKind::process_host ? "host" : "GPU",
                       bytes_text(one.grown_bytes().value_or(0)));
  });
}

std::vector<std::string> warnings_on(const Comparison& comparison) {
  auto notes = health_notes(comparison.runs.after.health);
  if (comparison.runs.before.soak && !comparison.runs.after.soak)
    notes.emplace_back("Only the earlier run was a soak, so a fault that needs --duration to show may remain.");
  if (comparison.compared > 0) {
    if (comparison.controls.any_slower()) notes.push_back(controls_sentence(comparison.controls));
    note_runs(notes, comparison);
    note_throttling(notes, comparison.runs);
    for (const auto& text : comparison.unmatched_thresholds)
      notes.push_back(fmt::format("--threshold {} matches no case.", text));
  }
  for (const auto& [path, exceeding] : comparison.unused_acceptances) {
    // A published report hides paths, but may name the file.
    const auto origin = path.substr(path.rfind('/') + 1);
    notes.push_back(exceeding > 0
                        ? fmt::format("{}: its bound does not cover {}.", origin, counted(exceeding, "finding"))
                        : fmt::format("{}: this entry matches no finding.", origin));
  }
  return notes;
}

std::vector<std::string> notes_on(const Comparison& comparison) {
  auto notes = warnings_on(comparison);
  if (comparison.compared == 0) return notes;
  const auto timed_on_gpu = [](const CasePair& pair) { return pair.both_timed() && pair.after->on_gpu; };
  if (!comparison.controls.any_slower() && comparison.runs.count(timed_on_gpu) > 0)
    notes.push_back(controls_sentence(comparison.controls));
  note_sensitivities(notes, comparison.sensitivities);
  if (only_power_capped(comparison.runs))
    notes.emplace_back("The GPU reached its power cap in both runs, which is normal under load.");
  note_not_compared(notes, comparison);
  note_coverage(notes, comparison.runs);
  if (comparison.hashed > 0) {
    notes.push_back(
        fmt::format("Bit-identical outputs, for information: {} of {}.", comparison.identical, comparison.hashed));
  }
  return notes;
}

}  // namespace gpuqual
