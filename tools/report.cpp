#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "core/each_index.hpp"
#include "core/exit_status.hpp"
#include "core/record.hpp"
#include "core/text.hpp"
#include "tools/verbs.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// At any depth, since `ab` leaves its two runs in a folder of their own.
std::vector<fs::path> runs_below(const fs::path& folder) {
  if (holds_record(folder)) return {};
  auto runs = runs_in(folder);
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    if (entry.is_directory(unreadable) && !entry.is_symlink(unreadable))
      std::ranges::move(runs_below(entry.path()), std::back_inserter(runs));
  }
  std::ranges::sort(runs);
  return runs;
}

/// A folder without a record stands for the runs in it. Each run counts once.
std::vector<fs::path> runs_named_by(const std::vector<std::string>& arguments) {
  std::vector<fs::path> runs;
  std::set<fs::path> seen;
  std::error_code unreadable;
  for (const fs::path given : arguments) {
    if (given.empty()) throw UsageError("RUN: the name is empty");
    const auto within = runs_below(given);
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
