#include "analysis/survey/surveyed_run.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/flags.hpp"

namespace gpuqual {
namespace {

std::string version_in(const std::vector<Library>& libraries, std::string_view name) {
  const auto* found = find_library(libraries, name);
  return found == nullptr ? "" : found->version;
}

void add_checks(std::vector<Check>& kept, const std::vector<Check>& checks) {
  for (const auto& check : checks) {
    const auto same = std::ranges::find(kept, check.metric, &Check::metric);
    if (same == kept.end()) {
      kept.push_back(check);
    } else if (same->value != check.value || same->limit != check.limit) {
      *same = *nearest_to_limit({*same, check});
    }
  }
}

CaseDetail detail_of(const CaseRecord& record) {
  const auto& description = record.description;
  CaseDetail detail{.baseline = description.baseline,
                    .library = description.libraries.empty() ? "" : description.libraries.front(),
                    .size = description.elements,
                    .elements = description.elements,
                    .size_kind = size_kind_of(description)};
  if (detail.size_kind) {
    detail.size =
        std::accumulate(description.shape.begin(), description.shape.end(), std::uint64_t{1}, std::multiplies());
  }
  if (record.check) add_checks(detail.checks, record.check->checks);
  for (const auto& round : record.rounds) {
    if (round.status.went_wrong()) add_checks(detail.checks, round.checks);
  }
  return detail;
}

Fault fault_of(const Figures& one, const Run& run) {
  for (const auto& issue : run.known_issues()) {
    if (!std::ranges::binary_search(issue.ids, one.id)) continue;
    if (one.known_issue.find(issue.description) == std::string::npos) continue;
    return {.library = issue.library,
            .version = version_in(run.libraries(), issue.library),
            .description = issue.description};
  }
  return {.description = one.known_issue.empty() ? one.reason : one.known_issue};
}

std::vector<Fault> faults_of(const Run& run, const std::vector<Figures>& cases, const Redactor& redactor) {
  std::vector<Fault> faults;
  for (const auto& one : cases) {
    if (one.outcome != Outcome::known) continue;
    auto fault = fault_of(one, run);
    fault.description = redactor.text(fault.description);
    auto known = std::ranges::find_if(faults, [&](const Fault& other) {
      return other.library == fault.library && other.description == fault.description;
    });
    if (known == faults.end()) known = faults.insert(known, std::move(fault));
    known->ids.push_back(one.id);
  }
  return faults;
}

}  // namespace

std::string SurveyedRun::version_of(std::string_view library) const { return version_in(machine.libraries, library); }

SurveyedRun surveyed(const Run& run, Privacy privacy) {
  SurveyedRun result{.summary = summarise(run), .figures = figures_of(run)};
  const Redactor redactor(privacy, {&result.summary});
  result.machine = redactor.machine(result.summary.machine);
  result.verdict = judge_run(run, result.figures, result.summary);
  result.flags = redactor.text(shaping_flags(run.settings()));
  result.faults = faults_of(run, result.figures, redactor);
  result.details.resize(run.cases().size());
  std::ranges::transform(run.cases(), result.details.begin(), detail_of);
  redactor.apply(result.verdict);
  redactor.apply(result.figures);
  return result;
}

}  // namespace gpuqual
