#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "runner/launcher.hpp"
#include "runner/recorder.hpp"

namespace gpuqual {

/// The canary did not pass or the build or a library has changed, so no later result would mean anything.
class FatalRunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The canary did not pass beside other workers, who may be the cause.
class CanaryInDoubt : public std::runtime_error {
 public:
  CanaryInDoubt(const Description& description, const std::string& reason)
      : std::runtime_error(reason), after(&description) {}

  const Description* after;
};

/// Takes cases through one worker after another, and replaces a worker whenever its state is in doubt. A call for a
/// case ends in a result for that case, or in Interrupted, unless it says otherwise.
class CaseRunner {
 public:
  CaseRunner(Recorder& recorder, const Launcher& launcher) : recorder_(recorder), launcher_(launcher) {}

  /// `earlier_lack` is what `check_beside_others` returned for it, if anything.
  void check(const Description& description, const std::string& earlier_lack = {});
  /// If the case found no memory and gave no wrong answer, records nothing and returns what it met. Throws
  /// CanaryInDoubt.
  std::optional<std::string> check_beside_others(const Description& description);
  /// Records a failure again, saying whether the case now comes out right.
  void look_again(const Description& description, CheckResult failure);
  void time(const Description& description, const std::string& digest, int round);
  /// Throws FatalRunError unless a small case passes in a new process. No other worker may be alive.
  void require_canary(const Description& after);
  /// Lets the worker exit. Due between jobs, and between rounds.
  void retire_worker();

 private:
  /// What came of asking: a worker's reply, or the status that stands in for one.
  struct Attempt {
    Reply reply;
    Status status;
  };

  /// Such a case measures the GPU for the others, and so runs without a cap on memory.
  [[nodiscard]] bool is_ceiling(const Description& description) const;
  [[nodiscard]] bool needs_own_process(const Description& description) const;
  Attempt attempt(Job job, const Description& description, const std::string& request);
  void complete(WorkerResult& result, const Description& description, const Attempt& attempt) const;
  void tidy_up(const Description& description, const Reply& reply, const Status& status);
  void follow_up(const Description& description, const Reply& reply, const Status& status);

  Recorder& recorder_;
  const Launcher& launcher_;
  std::unique_ptr<Worker> worker_;
  std::string last_id_;
};

}  // namespace gpuqual
