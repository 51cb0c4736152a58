#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/redactor.hpp"

namespace gpuqual {

/// What a report needs of a case beside its figures.
struct CaseDetail {
  std::string baseline;
  std::string library;  ///< The first vendor library that it calls, if any.
  /// What a plot puts on its axis: of one member if it has a kind, or else of the whole batch.
  std::uint64_t size = 0;
  std::uint64_t elements = 0;
  std::optional<SizeKind> size_kind;
  std::vector<Check> checks;  ///< Of each metric, the one nearest its limit.
};

/// A known issue that a run met.
struct Fault {
  std::string library;
  std::string version;
  std::string description;
  std::vector<std::string> ids;
};

/// A run boiled down to what a report says of it, so that many fit in memory. All but `summary` is fit to publish.
struct SurveyedRun {
  RunSummary summary;
  Machine machine;
  Verdict verdict;
  std::string flags;  ///< They make a case run as it did.
  std::vector<Figures> figures;
  std::vector<CaseDetail> details;  ///< One for each of `figures`.
  std::vector<Fault> faults;

  /// Empty if it did not load that library.
  [[nodiscard]] std::string version_of(std::string_view library) const;
};

SurveyedRun surveyed(const Run& run, Privacy privacy);

}  // namespace gpuqual
