#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/rig.hpp"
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
  Scoreboard(Rig& rig, bool require_gpu) : rig_(rig), require_gpu_(require_gpu) {}

  /// Returns the status to report. A GPU that is broken, or missing and required, makes an error of a skip.
  Status add(const Description& description, Status status);
  [[nodiscard]] bool empty() const { return !ran_; }
  void note_disturbed() { busy_ = true; }

  /// Prints the libraries that were tested, and the reason for a status that the framework's output does not show.
  [[nodiscard]] int exit_status() const;

 private:
  Rig& rig_;
  bool require_gpu_;
  bool ran_ = false;
  bool passed_ = false;
  bool passed_on_gpu_ = false;
  bool bad_ = false;
  bool busy_ = false;
};

}  // namespace gpuqual
