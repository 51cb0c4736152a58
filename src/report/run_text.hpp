#pragma once

#include <string>
#include <vector>

#include "analysis/redactor.hpp"
#include "analysis/run_result.hpp"
#include "report/verdict_text.hpp"

namespace gpuqual {

/// All that is said of a run as a whole, with what `Privacy` hides taken out.
struct RunText {
  VerdictText verdict;               ///< Its first clause says how many of the cases were checked.
  std::vector<std::string> caveats;  ///< The clauses of the verdict that follow the counts and the GPU.
  std::vector<std::string> notes;    ///< What else a reader should know, a sentence each.
  std::string fitness;               ///< Whether the run is fit to be a baseline.
  std::string flags;                 ///< The flags that make a case run as it did.
  Machine machine;
};

RunText run_text(const RunResult& run, const Verdict& verdict, Privacy privacy);

// The verdict of a comparison has these clauses too.

/// A clause for each library that did not come from where the user would expect.
std::vector<std::string> stray_library_clauses(const RunResult& run);
/// "under --memory 1GiB" or "with the whole GPU"
std::string memory_clause(const RunSettings& settings);
/// A user's own list can excuse any failure, so a verdict names it.
std::vector<std::string> own_known_issues(const RunSettings& settings);
/// "with NVIDIA_TF32_OVERRIDE=1", if variables were set that change results or speed.
std::vector<std::string> variable_clauses(const RunResult& run);

}  // namespace gpuqual
