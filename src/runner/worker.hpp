#pragma once

#include <csignal>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/exit_status.hpp"
#include "core/protocol.hpp"
#include "gpuqual/errors.hpp"
#include "runner/console.hpp"
#include "runner/process.hpp"

namespace gpuqual {

/// A worker crashed, hung or answered nonsense, and is of no more use.
class WorkerLost : public Error {
 public:
  /// `termination` is clean if it did not end by itself.
  WorkerLost(const std::string& reason, Cause cause, const Termination& termination)
      : Error(reason), cause_(cause), termination_(termination) {}

  [[nodiscard]] Status status() const { return {.outcome = Outcome::error, .cause = cause_, .reason = what()}; }
  /// It exited as it does when it cannot use a plugin.
  [[nodiscard]] bool refused_usage() const { return termination_.exit_status == exit_usage; }
  /// It ended as it does when the host runs out of memory.
  [[nodiscard]] bool killed() const { return termination_.signal == SIGKILL; }

 private:
  Cause cause_;
  Termination termination_;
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
  [[noreturn]] void lose(std::string_view what_it_did, Cause cause, const Termination& termination = {}) const;

  std::string name_;
  Console& console_;
  Process process_;
  std::string output_;
  std::string error_tail_;
  std::string log_heading_;
};

}  // namespace gpuqual
