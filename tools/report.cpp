#include <fmt/core.h>

#include <iostream>
#include <map>

#include "core/each_index.hpp"
#include "core/exit_status.hpp"
#include "core/record.hpp"
#include "core/text.hpp"
#include "tools/verbs.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// Finds the runs that arguments name, each once. A run that was passed over could be the one that failed.
class RunFinder {
 public:
  void add(const fs::path& given) {
    if (given.empty()) throw UsageError("RUN: the name is empty");
    // Reading it will say what is wrong with it.
    if (!search(given)) add_run(given);
  }

  [[nodiscard]] const std::vector<fs::path>& runs() const { return runs_; }

 private:
  void add_run(const fs::path& run) {
    std::error_code unreadable;  // as a pipe is
    const auto place = fs::canonical(run_folder(run), unreadable);
    if (unreadable || seen_.insert(place).second) runs_.push_back(run);
  }

  /// At any depth, since `ab` leaves its two runs in a folder of their own. False if there is none.
  bool search(const fs::path& folder) {
    std::error_code error;
    if (!fs::is_directory(folder, error)) return false;
    const auto [searched, is_new] = holds_runs_.try_emplace(fs::canonical(folder, error), false);
    if (!is_new) return searched->second;
    const std::set<fs::path> entries(fs::directory_iterator(folder, error), {});
    if (error) throw UsageError(fmt::format("cannot look for runs in {}: {}", folder.string(), error.message()));
    const auto own = holds_record(folder) ? std::vector{folder} : runs_in(folder);
    for (const auto& run : own) add_run(run);
    bool any = !own.empty();
    for (const auto& entry : entries) any = search(entry) || any;
    return searched->second = any;
  }

  std::vector<fs::path> runs_;
  std::set<fs::path> seen_;
  std::map<fs::path, bool> holds_runs_;
};

}  // namespace

int report_verb(const ReportRequest& request, Privacy privacy) {
  RunFinder finder;
  for (const auto& given : request.runs) finder.add(given);
  const auto& paths = finder.runs();
  std::vector<SurveyedRun> runs(paths.size());
  const auto read = [&](std::size_t index) { runs[index] = surveyed(read_run(paths[index], Keep::figures), privacy); };
  // Each holds a whole run in memory, and reads it on several threads.
  for_each_index(paths.size(), read, {.most = 3});
  const auto survey = survey_of(std::move(runs), privacy);
  const auto forms = request.forms.empty() ? std::set{Form::html, Form::markdown, Form::csv} : request.forms;
  const auto first_file = write_report(survey, forms, request.folder);
  std::cout << fmt::format("{} of {}: {}\n", counted(survey.runs.size(), "run"), counted(survey.cases.size(), "case"),
                           printable(first_file.native()));
  return exit_ok;
}

}  // namespace gpuqual
