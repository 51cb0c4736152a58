#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/worker_context.hpp"
#include "results/known_issue.hpp"
#include "results/skips.hpp"
#include "worker/options.hpp"

// A worker that a person or ctest runs, without `gpuqual`.
namespace gpuqual {

/// The selection, narrowed by `--family` and `--place`. With no selection it is the default suite, and those of
/// `filter_names` that are case ids. Throws UsageError if nothing is left.
std::vector<SelectedCase> standalone_cases(const WorkerOptions& options, const Registry& registry,
                                           const std::vector<std::string>& filter_names);

/// Throws UsageError for a name in a filter that picks no case, and so would be dropped without a word.
[[noreturn]] void refuse_unmatched(const std::string& name);

/// Adds up the outcomes, which neither test framework's exit status does justice to.
class Scoreboard {
 public:
  /// Throws UsageError for a malformed known issue.
  Scoreboard(WorkerContext& context, const WorkerOptions& options, const Registry& registry);

  /// Returns the status to report. A GPU that is broken, or missing and required, makes an error of a skip, and a
  /// known issue makes `known` of a failure. The reason is safe to print, whatever a plugin put in it.
  Status add(const SelectedCase& selected, const WorkerResult& measured);
  [[nodiscard]] bool empty() const { return !ran_; }
  void note_disturbed() { busy_ = true; }

  /// Prints the libraries that were tested, the known issues, and the reason for a status that the framework's output
  /// does not show.
  [[nodiscard]] int exit_status() const;

 private:
  WorkerContext& context_;
  bool require_gpu_;
  bool allow_skips_;
  KnownIssues issues_;
  std::map<std::string, Status> listed_;  // by id: the cases that went wrong, or passed though they are listed
  std::set<std::string> counted_;         // the ids in `skips_`
  SkipCounts skips_;
  bool ran_ = false;
  bool checked_ = false;
  bool checked_on_gpu_ = false;
  bool bad_ = false;
  bool busy_ = false;
};

}  // namespace gpuqual
