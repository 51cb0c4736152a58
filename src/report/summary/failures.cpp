#include "report/summary/failures.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "analysis/ranges.hpp"
#include "report/cell_text.hpp"
#include "report/summary/software.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

struct SymptomWords {
  std::string_view label;
  std::string_view singular;
  std::string_view plural;
  std::string_view past;
};

const SymptomWords& words_of(Symptom symptom) {
  static constexpr auto words = std::to_array<SymptomWords>({
      {"Wrong numbers", "gives wrong numbers", "give wrong numbers", "gave wrong numbers"},
      {"Stray write", "overwrites other memory", "overwrite other memory", "overwrote other memory"},
      {"No output", "silently writes nothing", "silently write nothing", "silently wrote nothing"},
      {"Hang", "hangs", "hang", "hung"},
      {"Crash", "crashes", "crash", "crashed"},
      {"Error", "returns an error", "return an error", "returned an error"},
      {"Invalid input", "accepts invalid input", "accept invalid input", "accepted invalid input"},
      {"Excess memory", "uses too much memory", "use too much memory", "used too much memory"},
      {"Contract", "breaks a guarantee", "break a guarantee", "broke a guarantee"},
  });
  static_assert(words.size() == static_cast<std::size_t>(Symptom::broken_guarantee) + 1);
  return words.at(static_cast<std::size_t>(symptom));
}

std::string count_by_symptom(const CaseList& cases, bool with_noun) {
  std::map<Symptom, std::size_t> counts;
  for (const auto* one : cases) ++counts[symptom_of(*one)];
  Clauses parts;
  for (const auto& [symptom, count] : counts) {
    const auto number = with_noun && parts.empty() ? count_with_verb(count, "case", "cases") : grouped(count);
    parts.push_back(fmt::format("{} {}", number, symptom_verb(symptom, count)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

/// Returns the description of the known issue that explains a failure, or "" if there is none.
std::string_view known_issue_of(const CaseResult& one) {
  if (one.issue) return one.issue->description;
  return one.outcome == Outcome::known ? reason_of(one) : "";
}

/// Says what the cases did in the earlier run, as in " (before: 2 passed, 4 crashed)". Returns "" if there is none.
std::string earlier_outcomes(const std::vector<CasePair>& pairs) {
  std::map<std::string_view, std::size_t> counts;
  for (const auto& [before, after] : pairs) {
    if (before == nullptr) continue;
    const std::string_view unless_wrong = before->passed() ? "passed" : "did not run";
    ++counts[before->went_wrong() ? past_symptom_verb(symptom_of(*before)) : unless_wrong];
  }
  if (counts.empty()) return "";
  if (counts.begin()->second == pairs.size()) return fmt::format(" ({} before)", counts.begin()->first);
  const auto parts =
      map_to_vector(counts, [](const auto& entry) { return fmt::format("{} {}", entry.second, entry.first); });
  return fmt::format(" (before: {})", fmt::join(parts, ", "));
}

Row fault_row(Symptom symptom, const std::vector<CasePair>& pairs, const Redactor& redactor, std::string_view remark) {
  const auto& first = *pairs.front().after;
  const auto opening = cases_like(pairs.size(), first.id) + earlier_outcomes(pairs) + std::string(remark);
  const auto reason = redactor.text(first.issue ? first.issue->description : std::string(reason_of(first)));
  const auto known = first.issue ? fmt::format(". Known {} bug", library_name(first.issue->library)) : "";
  return {.label = std::string(words_of(symptom).label),
          .text = fmt::format("{}{}: {}", opening, known, leading_clauses(reason)),
          .tone = Tone::bad,
          .id = first.id};
}

}  // namespace

CaseList later_cases(const FindingList& findings) {
  return map_to_vector(findings, [](const Finding* one) { return one->pair.after; });
}

std::string count_with_verb(std::size_t count, std::string_view singular, std::string_view plural) {
  return fmt::format("{} {}", grouped(count), count == 1 ? singular : plural);
}

std::string_view symptom_verb(Symptom symptom, std::size_t count) {
  return count == 1 ? words_of(symptom).singular : words_of(symptom).plural;
}

std::string_view past_symptom_verb(Symptom symptom) { return words_of(symptom).past; }

std::string symptom_counts(const CaseList& cases) { return count_by_symptom(cases, true); }

std::string symptom_remark(const CaseList& cases) {
  const auto first = symptom_of(*cases.front());
  if (!std::ranges::all_of(cases, [&](const CaseResult* one) { return symptom_of(*one) == first; }))
    return count_by_symptom(cases, false);
  constexpr std::array subjects{"it", "both", "all"};
  return fmt::format("{} {}", subjects.at(std::min(cases.size(), subjects.size()) - 1),
                     symptom_verb(first, cases.size()));
}

std::string cases_like(std::size_t count, const std::string& id) {
  return (count > 1 ? grouped(count) + " cases like " : "") + abridged(id);
}

std::vector<Row> fault_rows(const std::vector<CasePair>& failures, const Redactor& redactor, std::string_view remark) {
  constexpr std::size_t max_apart = 4;
  // A failure that nobody has explained comes before a known one with the same symptom.
  using Fault = std::tuple<Symptom, bool, std::string_view>;
  std::map<Fault, std::vector<CasePair>> faults;
  for (const auto& pair : failures) {
    const auto& one = *pair.after;
    const auto issue = known_issue_of(one);
    faults[{symptom_of(one), !issue.empty(), issue.empty() ? std::string_view(one.family) : issue}].push_back(pair);
  }
  std::vector<Row> rows;
  for (const auto& [fault, pairs] : faults) {
    const auto [symptom, known, name] = fault;
    if (known || pairs.size() > max_apart) {
      rows.push_back(fault_row(symptom, pairs, redactor, remark));
    } else {
      for (const auto& pair : pairs) rows.push_back(fault_row(symptom, {pair}, redactor, remark));
    }
  }
  return rows;
}

std::vector<Row> fault_rows(const CaseList& failures, const Redactor& redactor, std::string_view remark) {
  return fault_rows(map_to_vector(failures, [](const CaseResult* one) { return CasePair{.after = one}; }), redactor,
                    remark);
}

void limit_rows(std::vector<Row>& rows, std::size_t most) {
  if (rows.size() <= most + 1) return;
  const auto rest = rows.size() - most;
  rows.resize(most);
  rows.push_back({"More", fmt::format("{} more lines are left out. --verbose and the saved reports have them.", rest),
                  Tone::faint});
}

}  // namespace gpuqual
