#include "report/bisection_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/ranges.hpp"
#include "report/cell_text.hpp"
#include "report/finding_text.hpp"
#include "report/report.hpp"
#include "report/site/answer.hpp"
#include "report/summary/software.hpp"
#include "toolkit/vendor_libraries.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// Returns the kind by which changes are sorted. A change of outcome has no finding, and gets the first kind.
FindingKind finding_kind(const ReleaseChange& change) {
  return change.finding == nullptr ? FindingKind::wrong : change.finding->kind;
}

class BisectionWriter {
 public:
  BisectionWriter(const Bisection& bisection, const BisectionNames& names)
      : bisection_(bisection),
        runs_(bisection.runs()),
        names_(names),
        one_case_(count_where(runs_.front().cases, [](const CaseResult& one) { return !one.added; }) == 1) {}

  [[nodiscard]] Table release_table() const {
    Table table{.columns = {{.heading = "release", .cells = names_.releases}}};
    const auto add = [&](const std::string& heading, Column::Style style, const auto& cell) {
      table.columns.push_back({.heading = heading, .style = style, .cells = map_to_vector(runs_, cell)});
    };
    constexpr auto text = Column::Style::text;
    constexpr auto number = Column::Style::number;
    for (const char* name : vendor_libraries)
      add(library_name(name), text, [&](const RunResult& run) { return version_under_test(run, name); });
    if (one_case_) {
      add("result", text, [](const RunResult& run) { return outcome_text(only_case(run)); });
      add("time, ms", number, [](const RunResult& run) { return time_text(only_case(run)); });
      add("peak, MiB", number,
          [](const RunResult& run) { return metered_text(only_case(run), only_case(run).memory.peak_bytes); });
      Marks marks;
      for (const auto& run : runs_) marks.note({.result = &only_case(run)});
      marks.explain(table.legend);
    } else {
      const auto count = [](bool (CaseResult::*holds)() const) {
        return [holds](const RunResult& run) {
          return grouped(count_where(run.cases, [&](const CaseResult& one) { return !one.added && (one.*holds)(); }));
        };
      };
      add("pass", number, count(&CaseResult::passed));
      add("fail", number, count(&CaseResult::went_wrong));
      add("skipped", number, count(&CaseResult::skipped));
    }
    table.drop_blank_columns();
    return table;
  }

  /// Lists at most `most` of the changes that a release brought, the worst first.
  [[nodiscard]] std::string changes_in(std::size_t release, std::size_t most) const {
    auto changes = changes_to(release);
    std::ranges::stable_sort(changes, {},
                             [](const ReleaseChange* one) { return std::pair(!one->is_bad(), finding_kind(*one)); });
    std::string text;
    for (std::size_t index = 0; index < std::min(most, changes.size()); ++index) text += evidence(*changes[index]);
    if (changes.size() > most) {
      text += line_of(fmt::format("{} has {} more, which --verbose lists.", names_.releases[release],
                                  grouped(changes.size() - most)));
    }
    if (const auto gaps = release > 0 ? clauses_of(bisection_.gaps_before(release)) : Clauses(); !gaps.empty()) {
      text += line_of(fmt::format("A change from {} to {} may have been missed: {}", names_.releases[release - 1],
                                  names_.releases[release], fmt::join(gaps, "; ")));
    }
    return text.empty() ? text : text + '\n';
  }

  [[nodiscard]] std::string recommendation(const Terminal& terminal) const {
    if (one_case_) return "";
    const ReportOptions options{.thresholds = runs_.front().settings.thresholds};
    return terminal_text(answer_sections(run_set_of(runs_, Privacy::keep, {}, options)), terminal);
  }

  [[nodiscard]] VerdictText verdict_text(const Verdict& verdict) const {
    VerdictText text{.status = verdict.status()};
    for (std::size_t release = 0; release < runs_.size(); ++release) {
      if (const auto clause = clause_for(release); !clause.empty()) text.clauses.push_back(clause);
    }
    // The clauses above already tell of the failures and regressions.
    auto rest = verdict.only(text.status);
    std::erase_if(rest.reasons, [](const Reason& one) {
      return one.kind == ReasonKind::cases_failed || one.kind == ReasonKind::regressions;
    });
    for (const auto& clause : clauses_of(rest)) {
      if (std::ranges::count(text.clauses, clause) == 0) text.clauses.push_back(clause);
    }
    if (verdict.passed()) {
      text.clauses.insert(text.clauses.begin(), fmt::format("no failure or regression from {} to {}",
                                                            names_.releases.front(), names_.releases.back()));
    }
    if (!names_.left_out.empty()) text.clauses.push_back("not tested: " + listed(names_.left_out));
    return text;
  }

 private:
  static const CaseResult& only_case(const RunResult& run) {
    return *std::ranges::find(run.cases, false, &CaseResult::added);
  }

  [[nodiscard]] std::string change_words(const ReleaseChange& change) const {
    if (change.finding != nullptr) {
      const auto kind = change.finding->kind;
      const auto since = change.cumulative ? fmt::format(" (in total since {})", names_.releases[change.from]) : "";
      return (kind >= FindingKind::memory && kind <= FindingKind::host_memory ? "more " : "") + words_for(kind) + since;
    }
    if (change.kind == ReleaseChange::Kind::fixed) return change.pair.before->skipped() ? "newly supported" : "fixed";
    return change.to == 0 ? "already failing" : "newly failing";
  }

  static std::string result_text(const CaseResult* result) {
    if (result == nullptr) return "not run";
    if (!result->passed()) return fmt::format("{}: {}", outcome_text(*result), short_reason(*result));
    const auto* check = result->nearest_check();
    if (check == nullptr) return "passed";
    return fmt::format("passed: {} {}, tolerance {}", check->metric, scientific(check->value),
                       scientific(check->limit));
  }

  [[nodiscard]] std::vector<const ReleaseChange*> changes_to(std::size_t release) const {
    std::vector<const ReleaseChange*> changes;
    for (const auto& one : bisection_.changes()) {
      if (one.to == release) changes.push_back(&one);
    }
    return changes;
  }

  [[nodiscard]] std::string evidence(const ReleaseChange& change) const {
    const auto& from = names_.releases[change.from];
    const auto& to = names_.releases[change.to];
    auto text = line_of(
        fmt::format("{}: {}: {}", to, change_words(change), change.id == whole_run_id ? "the whole run" : change.id));
    if (change.finding != nullptr) {
      text += line_of(fmt::format("  compared with {}: {}", from, detail_of(*change.finding)));
    } else {
      if (change.from != change.to) text += line_of(fmt::format("  {} {}", from, result_text(change.pair.before)));
      text += line_of(fmt::format("  {} {}", to, result_text(change.pair.after)));
    }
    if (change.from != change.to && (one_case_ || change.is_bad()))
      text += line_of("  repeat: " + names_.repeat(change));
    return text;
  }

  /// Returns a clause such as "newly failing in 12.6.3" or "2 fixed and 1 slower in 13.4.1", or "" if nothing changed.
  /// For more than one case, it counts only changed outcomes and regressions, to keep the line short.
  [[nodiscard]] std::string clause_for(std::size_t release) const {
    auto changes = changes_to(release);
    if (!one_case_)
      std::erase_if(changes, [](const ReleaseChange* one) { return one->finding != nullptr && !one->is_bad(); });
    std::ranges::stable_sort(changes, {},
                             [](const ReleaseChange* one) { return std::pair(one->kind, finding_kind(*one)); });
    const auto all = map_to_vector(changes, [&](const ReleaseChange* one) { return change_words(*one); });
    std::vector<std::string> parts;
    for (const auto& words : all) {
      const auto part = one_case_ ? words : fmt::format("{} {}", std::ranges::count(all, words), words);
      if (std::ranges::count(parts, part) == 0) parts.push_back(part);
    }
    return parts.empty() ? "" : fmt::format("{} in {}", listed(parts), names_.releases[release]);
  }

  const Bisection& bisection_;
  const std::vector<RunResult>& runs_;
  const BisectionNames& names_;
  bool one_case_;
};

}  // namespace

std::string bisection_text(const Bisection& bisection, const Verdict& verdict, const BisectionNames& names,
                           const Presentation& presentation) {
  constexpr std::size_t most_changes = 5;
  const BisectionWriter writer(bisection, names);
  std::string text;
  if (presentation.verbosity != Verbosity::quiet) {
    text = table_text(writer.release_table());
    const auto most = presentation.verbosity == Verbosity::verbose ? bisection.changes().size() : most_changes;
    for (std::size_t release = 0; release < names.releases.size(); ++release) text += writer.changes_in(release, most);
    text += writer.recommendation(presentation.terminal);
  }
  return text + verdict_line(writer.verdict_text(verdict), presentation.terminal);
}

}  // namespace gpuqual
