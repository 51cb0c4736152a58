#include "report/finding_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "report/cell_text.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

std::string memory_detail(const Finding& finding) {
  constexpr std::array meanings{"",
                                "beyond the data",
                                "of reported work area",
                                "left behind by each plan",
                                "of GPU memory that the plan holds, by the driver's count",
                                "of host memory that the plan holds",
                                "that the libraries allocate once for a process",
                                "of GPU memory that the process holds for its context and loaded code",
                                "of host memory that the process holds between cases",
                                "for the CUDA context"};
  auto text = fmt::format("{} -> {} {}", bytes_text(finding.before), bytes_text(finding.after.value_or(0)),
                          meanings.at(static_cast<std::size_t>(finding.memory)));
  if (finding.memory != MemoryKind::peak) return text;
  const auto before = finding.pair.before->memory.reported_bytes;
  const auto after = finding.pair.after->memory.reported_bytes;
  if (!before || !after || before == after) return text;
  return text + fmt::format("; reported work area {} -> {}", format_bytes(*before), format_bytes(*after));
}

std::string time_detail(const Finding& finding) {
  constexpr std::array measures{"", "the mean launch takes ", "the host spends ", "", ""};
  std::string text = measures.at(static_cast<std::size_t>(finding.measure));
  if (!finding.after || !finding.ratio) return text + fmt::format("{:.4g} ms before", finding.before);
  text += fmt::format("{:.4g} -> {:.4g} ms{}, {}", finding.before, *finding.after,
                      finding.measure == Measure::call ? " in the call" : "", change_text(*finding.ratio));
  if (const auto interval = finding.interval) {
    text += fmt::format(" ({} to {})", change_text(interval->low), change_text(interval->high));
  }
  if (finding.context == FindingContext::screened_cases) text += ", most of all in " + finding.pair.after->id;
  return text;
}

std::string_view work_of(Measure measure) {
  constexpr std::array names{"the median launch", "the mean launch", "the call on the host", "planning", "planning"};
  return names.at(static_cast<std::size_t>(measure));
}

std::string behaviour_detail(const CasePair& pair) {
  std::vector<std::string> changes;
  for (const auto& [name, now] : pair.after->behaviours) {
    const auto was = pair.before->behaviours.find(name);
    if (was != pair.before->behaviours.end() && was->second != now)
      changes.push_back(fmt::format("{}: {} -> {}", name, was->second, now));
  }
  return fmt::format("{}", fmt::join(changes, "; "));
}

/// Lists the metrics that a case failed and the status of its failed call, or returns its outcome if it has neither.
std::string symptoms_text(const CaseResult& one) {
  const auto failure = one.failure_kind();
  auto symptoms = failure.checks;
  if (!failure.status.empty()) symptoms.push_back(failure.status);
  if (symptoms.empty()) return std::string(name_of(one.outcome.value_or(Outcome::error)));
  return fmt::format("{}", fmt::join(symptoms, ", "));
}

std::string earlier_outcome(const CaseResult* before) {
  if (before != nullptr && before->issue) return "it no longer shows the known issue: " + before->issue->description;
  const bool known = before != nullptr && before->has_outcome();
  return fmt::format("its outcome was {}", known ? name_of(before->outcome.value_or(Outcome::error)) : "not known");
}

std::string outcome_detail(const Finding& finding) {
  const auto [before, after] = finding.pair;
  switch (finding.kind) {
    case FindingKind::vanished:
      return fmt::format("not in the later run; its outcome was {}",
                         before->outcome ? name_of(*before->outcome) : "not known");
    case FindingKind::fixed:
      return earlier_outcome(before);
    case FindingKind::known_unchanged:
      return after->issue ? after->issue->description : after->reason;
    case FindingKind::changed_symptom:
    case FindingKind::milder_symptom:
      return fmt::format("{} -> {}; {}", symptoms_text(*before), symptoms_text(*after), after->reason);
    default:
      return after->reason;
  }
}

}  // namespace

std::string words_for(FindingKind kind) {
  if (kind == FindingKind::known) return "known issue";
  return replace_all(std::string(name_of(kind)), "_", " ");
}

std::string_view title_of(FindingKind kind) {
  constexpr auto titles = std::to_array({"Newly failing (wrong answer)",
                                         "Crashed or returned an error",
                                         "Hung",
                                         "Still failing",
                                         "Newly failing (known library bug)",
                                         "Still failing, with a new symptom",
                                         "Still failing, with a much larger error",
                                         "Newly skipped",
                                         "Missing from the later run",
                                         "No longer deterministic",
                                         "The call now blocks, or is timed another way",
                                         "Slower",
                                         "Some launches are much slower",
                                         "Some rounds are much slower",
                                         "More host time in each call",
                                         "Slower planning, warm kernel cache",
                                         "Slower planning, empty kernel cache",
                                         "More memory",
                                         "More GPU memory for the context and loaded code",
                                         "More host memory",
                                         "New or larger leak",
                                         "Larger error, within its tolerance",
                                         "Unclear time",
                                         "Unclear planning",
                                         "Undocumented behaviour changed",
                                         "Known failures, unchanged",
                                         "Now passing",
                                         "Known failures with a milder symptom",
                                         "Faster",
                                         "Less host time in each call",
                                         "Faster planning, warm kernel cache",
                                         "Faster planning, empty kernel cache",
                                         "Less memory",
                                         "Smaller leak, or none",
                                         "Smaller error"});
  static_assert(titles.size() == static_cast<std::size_t>(FindingKind::smaller_error) + 1);
  return titles.at(static_cast<std::size_t>(kind));
}

std::string_view context_text(FindingContext context) {
  constexpr auto texts = std::to_array(
      {"", "by more than the GPU's bandwidth and FLOP rate fell", "in step with the GPU's bandwidth and FLOP rate",
       "GPU bandwidth and FLOP rate are unchanged", "the job's library time, from cases that were only screened",
       "the later run has no time", "one round says nothing about noise",
       "only the earlier time includes launch gaps, so take a new baseline", "only the later time includes launch gaps",
       "probably slower, but too noisy to be sure", "too noisy to rule out a large slow-down",
       "a round was much slower", "another host, or fewer CPUs, may explain it",
       "among so many GPUs, drift or chance may explain it", "may be chance, among so many cases",
       "too noisy to tell from no change", "too little time is lost to be sure", "noise may hide a larger slowdown"});
  static_assert(texts.size() == static_cast<std::size_t>(FindingContext::reaches_threshold) + 1);
  return texts.at(static_cast<std::size_t>(context));
}

std::string change_text(double ratio) {
  return ratio >= 2 ? fmt::format("{:.1f}x", ratio) : fmt::format("{:+.1f}%", 100 * (ratio - 1));
}

std::string rounded_change_text(double ratio) {
  if (ratio >= 10) return fmt::format("{:.0f}x", ratio);
  return ratio >= 2 || ratio < 0.01 || std::abs(ratio - 1) < 0.03 ? change_text(ratio)
                                                                  : fmt::format("{:+.0f}%", 100 * (ratio - 1));
}

std::string bytes_text(double bytes) { return format_bytes(static_cast<std::uint64_t>(std::min(bytes, 0x1p63))); }

std::string detail_of(const Finding& finding) {
  if (finding.memory != MemoryKind::none) return memory_detail(finding);
  if (const auto* check = finding.check) {
    return fmt::format("{} {:.3g} -> {:.3g}, with a tolerance of {:.3g}", check->metric, finding.before,
                       finding.after.value_or(0), check->limit);
  }
  switch (finding.kind) {
    case FindingKind::behaviour:
      return behaviour_detail(finding.pair);
    case FindingKind::nondeterministic:
      return "launches on the same input gave different bits, though each was within tolerance";
    case FindingKind::timing_method:
      return fmt::format("in {}, such as {}, the call waits for the GPU, so the time now includes launch gaps",
                         counted(finding.count, "case"), finding.pair.after->id);
    case FindingKind::slow_rounds:
      return fmt::format("{} took far longer than the earlier {:.4g} ms in {} of {} rounds, and up to {:.4g} ms",
                         work_of(finding.measure), finding.before, finding.count, finding.pair.after->rounds.size(),
                         finding.after.value_or(0));
    default:
      // Of the remaining kinds, only findings about a time have a `before` value.
      return finding.before > 0 ? time_detail(finding) : outcome_detail(finding);
  }
}

std::string finding_line(const Finding& finding, const Redactor& redactor) {
  const auto name = finding.id == whole_run_id ? "all cases together" : abridged(finding.id);
  return fmt::format("{}: {}", name, leading_clauses(redactor.text(detail_of(finding))));
}

std::string heading_of(const Finding& finding, const Redactor& redactor) {
  const auto title = title_of(finding.kind);
  if (!finding.accepted.empty())
    return fmt::format("Accepted: {} ({})", lower_case(title), abridged(redactor.text(finding.accepted)));
  if (finding.context == FindingContext::none) return std::string(title);
  return fmt::format("{} ({})", title, context_text(finding.context));
}

}  // namespace gpuqual
