#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/redactor.hpp"
#include "analysis/verdict.hpp"

namespace gpuqual {

/// "PASS", "FAIL" or "NO VERDICT". Bad input has no verdict either.
std::string_view word_for(VerdictStatus status);

/// One reason as a clause, without the run that it is about.
std::string reason_text(const Reason& reason);

/// A clause for each reason, in their order. The regressions share one, and so do the gaps of one incomplete run.
std::vector<std::string> clauses_of(const Verdict& verdict);

/// A verdict in words.
struct VerdictText {
  VerdictStatus status = VerdictStatus::fail;
  std::string subject;               ///< What follows the status, such as " for NVIDIA H200".
  std::vector<std::string> clauses;  ///< The most important one first. There is at least one.

  /// The status and the first clause.
  [[nodiscard]] std::string headline() const;
  /// The other clauses.
  [[nodiscard]] std::string rest() const;
  /// All of it, on one line that is safe to print.
  [[nodiscard]] std::string line() const;
  [[nodiscard]] VerdictText redacted(const Redactor& redactor) const;
};

/// The reasons and then the remarks, with "no regression" in front if it passed.
VerdictText regression_verdict_text(const Verdict& verdict);

/// "a, b, c and 7 more"
std::string some_of(std::vector<std::string> names, std::size_t most);

}  // namespace gpuqual
