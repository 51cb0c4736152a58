#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/redactor.hpp"
#include "analysis/verdict.hpp"

namespace gpuqual {

using Clauses = std::vector<std::string>;

void append(Clauses& to, const Clauses& more);

/// Returns "PASS", "FAIL" or "NO VERDICT". Bad input also gives "NO VERDICT".
std::string_view word_for(VerdictStatus status);

/// Words one reason as a clause, without saying which run it is about.
std::string reason_text(const Reason& reason);

/// Returns a clause for each reason, in order. All regressions share one clause, as do the gaps of an incomplete run.
std::vector<std::string> clauses_of(const Verdict& verdict);

/// The short form of a verdict, for its one line. The `Summary` says the rest.
struct VerdictText {
  VerdictStatus status = VerdictStatus::fail;
  std::string subject;               ///< Text that follows the status word, such as " for NVIDIA H200".
  std::vector<std::string> clauses;  ///< Has at least one clause, the most important first.

  /// Returns the whole verdict on one line that is safe to print.
  [[nodiscard]] std::string line() const;
  [[nodiscard]] VerdictText redacted(const Redactor& redactor) const;
};

/// Words the verdict of a comparison. A pass starts with "no regression".
VerdictText regression_verdict_text(const Verdict& verdict);

/// Joins names as in "a, b and c".
std::string listed(const std::vector<std::string>& names);
/// Joins the first `most` names and counts the rest, as in "a, b, c and 7 more".
std::string some_of(std::vector<std::string> names, std::size_t most);

}  // namespace gpuqual
