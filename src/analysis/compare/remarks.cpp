#include "analysis/compare/remarks.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "analysis/compare/changes.hpp"
#include "analysis/precision.hpp"
#include "core/median.hpp"
#include "core/text.hpp"

namespace gpuqual {
namespace {

using Notes = std::vector<std::string>;

void note_detectable(Notes& notes, const std::vector<TimeChange>& times) {
  constexpr std::array names{"execution on the card", "work that depends on the host", "planning",
                             "planning with an empty cache"};
  std::array<std::vector<double>, names.size()> ratios;
  for (const auto& one : times) {
    const auto index = depends_on_host(*one.subject, one.measure) ? static_cast<std::size_t>(one.measure) + 1 : 0;
    if (one.detectable) ratios.at(index).push_back(*one.detectable);
  }
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (const auto typical = median(ratios.at(index))) {
      parts.push_back(fmt::format("{} {} ({})", names.at(index), change_text(*typical),
                                  change_text(std::ranges::max(ratios.at(index)))));
    }
  }
  if (parts.empty()) return;
  notes.push_back(
      fmt::format("Smallest detectable slow-down, in the median case (and the worst): {}.", fmt::join(parts, "; ")));
}

void note_runs(Notes& notes, const Sides& sides, const Terms& terms) {
  if (!terms.by_version && sides.after.started < sides.before.started)
    notes.emplace_back("The later run was started first. Are the two swapped?");
  if (sides.after.started == sides.before.started && !sides.alternated() && !sides.different_nodes()) {
    notes.emplace_back("Both runs were started in the same second. Is it one run twice?");
  }
  for (const auto* run : {&sides.before, &sides.after}) {
    const auto noise = noise_of(*run, terms.thresholds);
    if (noise.tolerable()) continue;
    notes.push_back(fmt::format("The {} run is too noisy to be a baseline, in {} of {}. Was the machine busy?",
                                run == &sides.after ? "later" : "earlier", noise.noisy,
                                counted(noise.timed, "timed case")));
  }
}

void note_nodes(Notes& notes, const Sides& sides) {
  if (!sides.different_nodes()) return;
  notes.emplace_back(
      "The runs are from different cards or hosts. Planning, transfers, launches and CPU work differ between nodes, so "
      "they count as slower only beyond 2x; between the threshold and that they are inconclusive.");
}

void note_throttling(Notes& notes, const Sides& sides) {
  const auto& before = sides.before.throttles;
  const auto& after = sides.after.throttles;
  if (before.empty() && after.empty()) return;
  if (before == after && before == std::set<std::string>{"power cap"}) {
    notes.emplace_back("The card met its power cap in both runs, which is normal under load.");
    return;
  }
  const auto text = [](const std::set<std::string>& throttles) {
    return throttles.empty() ? "nothing" : fmt::format("{}", fmt::join(throttles, " and "));
  };
  notes.push_back(fmt::format("The clocks were held down by {} before, and by {} after.", text(before), text(after)));
}

void note_coverage(Notes& notes, const Sides& sides) {
  const auto add = [&](std::size_t count, std::string_view opening, std::string_view rest) {
    if (count > 0) notes.push_back(fmt::format("{} {}{}.", opening, counted(count, "case"), rest));
  };
  add(sides.count([](const CasePair& pair) { return pair.before == nullptr && !pair.added(); }),
      "Only the later run has", "");
  add(sides.count(&CasePair::newly_timed), "Only the later run timed", "");
  add(sides.count([](const CasePair& pair) {
    const auto skipped = [](const auto& status) { return status && status->outcome == Outcome::skipped; };
    return pair.in_both() && skipped(pair.before->status) && skipped(pair.after->status);
  }),
      "Both runs skipped", "");
  add(sides.count([](const CasePair& pair) {
    return pair.both_passed() && !pair.newly_timed() && pair.before->with_launch_gaps != pair.after->with_launch_gaps &&
           !pair.after->execution.empty();
  }),
      "Launch gaps are in the time of only one run for", "");
  add(sides.count(memory_was_sampled), "Memory was sampled, not traced, in", ", so small changes went unseen");
}

}  // namespace

std::vector<std::string> remarks_on(const Comparison& comparison, const Controls& controls, const Terms& terms) {
  const auto& sides = comparison.sides;
  Notes notes;
  if (comparison.compared == 0) return notes;
  if (std::ranges::any_of(comparison.times, [](const TimeChange& one) { return one.subject->on_gpu && one.ratio; })) {
    notes.push_back(controls.sentence());
  }
  note_detectable(notes, comparison.times);
  note_runs(notes, sides, terms);
  note_nodes(notes, sides);
  note_throttling(notes, sides);
  if (const auto why = first_plans_differ(sides); !why.empty() && !sides.after.libraries.empty()) {
    notes.push_back(fmt::format("Planning with an empty kernel cache was not compared: {}.", why));
  }
  note_coverage(notes, sides);
  if (comparison.hashed > 0) {
    notes.push_back(
        fmt::format("Bit-identical outputs, for information: {} of {}.", comparison.identical, comparison.hashed));
  }
  for (const auto& text : terms.thresholds.unmatched(sides.after.cases)) {
    notes.push_back(fmt::format("--threshold {} matches no case.", text));
  }
  return notes;
}

}  // namespace gpuqual
