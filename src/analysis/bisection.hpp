#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "analysis/compare/comparison.hpp"

namespace gpuqual {

/// What happened to one case between two releases, which are named by the index of their runs.
struct ReleaseChange {
  enum class Kind : std::uint8_t {
    fails,     ///< It goes wrong, and did not before. A known issue counts. In the oldest release, `from` equals `to`.
    fixed,     ///< It passes, and went wrong or was unsupported before.
    compared,  ///< The comparison of the two releases has `finding`.
  };

  Kind kind = Kind::compared;
  std::string id;
  std::size_t from = 0;
  std::size_t to = 0;
  CasePair pair;
  const Finding* finding = nullptr;
  bool cumulative = false;  ///< True if no single release between `from` and `to` has this finding.

  [[nodiscard]] bool is_bad() const {
    return kind == Kind::fails || (finding != nullptr && is_regression(finding->kind));
  }
};

/// Follows each case through runs of the same cases with successive releases. It points into the runs.
///
/// A release that skipped a case says nothing about it, and one in which it failed has no time or memory to compare.
/// The case is then also compared across that release, which could otherwise hide a change. The newest release is
/// also compared with the oldest, since changes that each stay below a threshold can add up.
class Bisection {
 public:
  Bisection(const std::vector<RunResult>& runs, CompareOptions options);
  Bisection(const Bisection&) = delete;
  Bisection& operator=(const Bisection&) = delete;

  [[nodiscard]] const std::vector<RunResult>& runs() const { return runs_; }
  /// The changes are in the order of the releases that brought them.
  [[nodiscard]] const std::vector<ReleaseChange>& changes() const { return changes_; }
  /// Returns the reasons why the comparison of a release with the one before it may have missed a change.
  [[nodiscard]] Verdict gaps_before(std::size_t release) const;
  /// It fails if any release has a failure or a regression.
  [[nodiscard]] Verdict verdict() const;
  /// Returns for each release the ids that any comparison with it wants another timing round of.
  [[nodiscard]] std::vector<std::set<std::string>> cases_to_time_again() const;

 private:
  /// One case's result in each run, or null.
  using Results = std::vector<const CaseResult*>;

  struct Step {
    Comparison comparison;
    std::map<std::string, FindingList> findings;  ///< The findings that are changes, by case.
  };

  /// Compares the two releases the first time that they are asked for.
  const FindingList& findings_between(const std::string& id, std::size_t from, std::size_t to);
  void add_findings(const std::string& id, std::size_t from, std::size_t to);
  void follow(const Results& results, std::size_t to);
  void add_cumulative_regressions(const std::string& id, std::size_t from);

  const std::vector<RunResult>& runs_;
  CompareOptions options_;
  std::map<std::pair<std::size_t, std::size_t>, Step> steps_;
  std::vector<ReleaseChange> changes_;
};

}  // namespace gpuqual
