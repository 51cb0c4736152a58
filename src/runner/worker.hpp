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

/// Thrown when a worker crashes, hangs or sends an invalid reply. The worker cannot be used again.
class WorkerLost : public Error {
 public:
  WorkerLost(const std::string& reason, Cause cause, bool is_usage_error)
      : Error(reason), cause_(cause), is_usage_error_(is_usage_error) {}

  [[nodiscard]] Status status() const { return {.outcome = Outcome::error, .cause = cause_, .reason = what()}; }
  /// True if the worker exited with the status for bad usage, as it does when it cannot load a plugin.
  [[nodiscard]] bool is_usage_error() const { return is_usage_error_; }

 private:
  Cause cause_;
  bool is_usage_error_;
};

/// A running worker process, driven as results/protocol.hpp defines. Members throw WorkerLost and Interrupted.
class Worker {
 public:
  using Expectation = std::function<bool(const Reply&)>;

  Worker(const std::vector<std::string>& command, const Environment& variables, Console& console);

  /// Sends one request and waits for the reply, as `receive` does.
  Reply ask(const std::string& request, double timeout_s, const Expectation& expected);
  /// Waits for the next reply. If `expected` rejects it, the worker is lost.
  Reply receive(double timeout_s, const Expectation& expected);
  /// Closes the worker's input and waits for a clean exit.
  void finish(double timeout_s);

 private:
  /// Waits until `done` is true, or returns how the worker exited. On a timeout the message says "did not <goal>".
  std::optional<Termination> wait(double timeout_s, std::string_view goal, const std::function<bool()>& done);
  /// Returns false if there was nothing to read.
  bool read_output(std::chrono::milliseconds timeout);
  [[noreturn]] void throw_lost(const Termination& termination) const;
  [[noreturn]] void throw_lost(std::string_view what_it_did, Cause cause, bool is_usage_error = false) const;

  std::string name_;
  Console& console_;
  Process process_;
  std::string output_;
  std::string error_tail_;
  std::string log_heading_;
};

}  // namespace gpuqual
