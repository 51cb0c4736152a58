#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gpuqual/errors.hpp"
#include "results/protocol.hpp"
#include "runner/console.hpp"
#include "util/process.hpp"

namespace gpuqual {

/// A worker crashed, hung or answered nonsense, and is of no more use.
class WorkerLost : public Error {
 public:
  WorkerLost(const std::string& reason, Cause cause, bool refused_usage)
      : Error(reason), cause_(cause), refused_usage_(refused_usage) {}

  [[nodiscard]] Status status() const { return {.outcome = Outcome::error, .cause = cause_, .reason = what()}; }
  /// It exited as it does when it cannot use a plugin.
  [[nodiscard]] bool refused_usage() const { return refused_usage_; }

 private:
  Cause cause_;
  bool refused_usage_;
};

/// One running worker, spoken to as core/protocol.hpp lays down. Members throw WorkerLost and Interrupted.
class Worker {
 public:
  using Expectation = std::function<bool(const Reply&)>;

  Worker(const std::vector<std::string>& command, const Environment& variables, Console& console);

  void send(const std::string& request);
  /// A reply that `expected` rejects counts as nonsense.
  Reply receive(double timeout_s, const Expectation& expected);
  /// Ends its input and waits for a clean exit.
  void finish(double timeout_s);

 private:
  /// Until `done` or its exit, which is then returned. `goal` completes "did not ...".
  std::optional<Termination> wait(double timeout_s, std::string_view goal, const std::function<bool()>& done);
  /// False if there was nothing to read.
  bool read_output(std::chrono::milliseconds patience);
  [[noreturn]] void lose(const Termination& termination) const;
  [[noreturn]] void lose(std::string_view what_it_did, Cause cause, bool refused_usage = false) const;

  std::string name_;
  Console& console_;
  Process process_;
  std::string output_;
  std::string error_tail_;
  std::string log_heading_;
};

}  // namespace gpuqual
