#include <fmt/core.h>

#include <iostream>

#include "core/each_index.hpp"
#include "core/exit_status.hpp"
#include "core/record.hpp"
#include "core/text.hpp"
#include "tools/verbs.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// A folder without a record stands for the runs in it. Each run counts once.
std::vector<fs::path> runs_named_by(const std::vector<std::string>& arguments) {
  std::vector<fs::path> runs;
  std::set<fs::path> seen;
  std::error_code unreadable;
  for (const fs::path given : arguments) {
    if (given.empty()) throw UsageError("RUN: the name is empty");
    const auto within = holds_record(given) ? std::vector<fs::path>() : runs_in(given);
    for (const auto& run : within.empty() ? std::vector{given} : within) {
      // A pipe has no canonical path.
      const auto place = fs::canonical(run_folder(run), unreadable);
      if (unreadable || seen.insert(place).second) runs.push_back(run);
    }
  }
  return runs;
}

}  // namespace

int report_verb(const ReportRequest& request, Privacy privacy) {
  const auto paths = runs_named_by(request.runs);
  std::vector<SurveyedRun> runs(paths.size());
  // Each holds a whole run in memory, and reads it on several threads.
  constexpr int most_readers = 3;
  for_each_index(paths.size(), most_readers,
                 [&](std::size_t index) { runs[index] = surveyed(read_run(paths[index], Keep::figures), privacy); });
  const auto survey = survey_of(std::move(runs), privacy);
  const auto forms = request.forms.empty() ? std::set{Form::html, Form::markdown, Form::csv} : request.forms;
  const auto first_file = write_report(survey, forms, request.folder);
  std::cout << fmt::format("{} of {}: {}\n", counted(survey.runs.size(), "run"), counted(survey.cases.size(), "case"),
                           printable(first_file.native()));
  return exit_ok;
}

}  // namespace gpuqual
