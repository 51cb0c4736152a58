#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/figures.hpp"
#include "analysis/summary.hpp"

namespace gpuqual {

struct Verdict {
  int exit_status = 1;
  bool incomplete = false;           ///< `--resume` has work to do.
  std::string line;                  ///< One line, which says how many of the cases asked for were checked.
  std::vector<std::string> caveats;  ///< The clauses of that line which follow the counts and the card.
  std::vector<std::string> notes;    ///< What else a reader should know, a sentence each.
  std::string fitness;               ///< A sentence on whether the run is fit to be a baseline.
};

/// `unfinished` names work that is missing although the record does not show it, such as writing the reports.
Verdict judge_run(const Run& run, std::string_view unfinished = {});
/// The same, for one who has the run's figures and its summary already.
Verdict judge_run(const Run& run, const std::vector<Figures>& cases, const RunSummary& summary,
                  std::string_view unfinished = {});

// Parts of the line, which the verdict of a comparison has too.

/// "PASS", "FAIL" or "NO VERDICT"
std::string_view word_for(int exit_status);
/// Of two exit statuses, the one that stands for both: a failure, then bad usage, then no verdict.
int graver(int one, int other);

/// A clause for each library under test that `--toolkit` did not supply.
std::vector<std::string> toolkit_fallbacks(const RunSettings& settings, std::set<std::string> under_test,
                                           const std::vector<Library>& mapped);
/// "under --memory 1GiB" or "with the whole card"
std::string memory_clause(const RunSettings& settings);
/// A user's own list can excuse any failure, so a verdict names it.
std::vector<std::string> own_known_issues(const RunSettings& settings);

}  // namespace gpuqual
