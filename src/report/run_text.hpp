#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/libraries.hpp"
#include "analysis/redactor.hpp"
#include "analysis/run_result.hpp"
#include "report/document.hpp"
#include "report/verdict_text.hpp"

namespace gpuqual {

/// The text about a run as a whole, redacted as `Privacy` requires.
struct RunText {
  VerdictText verdict;               ///< The first clause counts the cases by outcome.
  std::vector<std::string> caveats;  ///< The clauses of the verdict that follow the counts and the GPU.
  std::vector<std::string> notes;    ///< The result of `notes_on`.
  std::string fitness;               ///< A sentence that says whether the run is fit to be a baseline.
  std::string flags;                 ///< The flags needed to repeat a case as it ran.
  Machine machine;
};

RunText run_text(const RunResult& run, const Verdict& verdict, Privacy privacy);

// The verdicts of runs and of comparisons both use the clauses below.

/// Says that a library did not come from where the user would expect.
std::string unexpected_library_clause(const RunResult& run, const UnexpectedLibrary& entry);
/// Returns a clause such as "under --memory 1GiB", or "with the whole GPU".
std::string memory_clause(const RunSettings& settings);
/// Names the user's own known-issue files, if any, because they can excuse any failure.
std::vector<std::string> own_known_issues(const RunSettings& settings);
/// Names any environment variables that change results or speed, as in "with NVIDIA_TF32_OVERRIDE=1".
std::vector<std::string> variable_clauses(const RunResult& run);

/// Returns notes on what a reader should know about a run besides its verdict, one sentence each.
std::vector<std::string> notes_on(const RunResult& run);

inline constexpr const char* known_failures_title = "Known failures";

/// Lists a run's failures, errors, too-large and unsupported cases, and known failures, leaving out empty lists. A list
/// longer than `most` is cut and ends with a count of the rest, but every known issue is named.
std::vector<ProblemList> problem_lists(const CaseResults& cases, std::size_t most);

}  // namespace gpuqual
