#pragma once

#include <memory>
#include <string>

#include "runner/launcher.hpp"

// What the supervisor asks of workers besides running the cases.
namespace gpuqual {

/// Describes ids through one worker, which starts with the first of them.
class Describer {
 public:
  explicit Describer(const Launcher& launcher) : launcher_(launcher) {}

  /// Throws UsageError for an id or a plugin that the worker refuses.
  Description describe(const std::string& id, std::optional<FitOptions>* fit_options = nullptr);
  std::vector<SelectedCase> select(const Selection& selection);
  /// Cases of which only the id counts, as this worker describes them. Those that it refuses are named and left out.
  std::vector<SelectedCase> select_again(const std::vector<SelectedCase>& cases, Console& console);
  /// The built-in ones, and those of `files`.
  KnownIssues known_issues(const std::vector<std::string>& files);

 private:
  const Launcher& launcher_;
  std::unique_ptr<Worker> worker_;
};

/// Has an answer even if the driver crashes or hangs the worker.
Machine probe_machine(const Launcher& launcher);
/// That answer.
Machine machine_without_probe(const WorkerLost& lost);

/// A small case that passes on any sound GPU, or on any sound host.
std::string canary_id(bool on_gpu);
Status run_canary(const Launcher& launcher, bool on_gpu);
/// In a worker of its own, and without a record.
Status check_alone(const Launcher& launcher, const std::string& id, double timeout_s);

}  // namespace gpuqual
