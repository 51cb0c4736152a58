#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "util/files.hpp"

namespace gpuqual {

using Environment = std::map<std::string, std::string>;

/// Returns a name such as "SIGTERM", or "signal 40" for an unknown signal.
std::string signal_name(int number);

struct Termination {
  int exit_status = 0;
  int signal = 0;  ///< The signal that killed the process, or 0.

  [[nodiscard]] bool clean() const { return exit_status == 0 && signal == 0; }
  /// Returns a phrase such as "exited with 2" or "was killed by SIGABRT (Aborted)".
  [[nodiscard]] std::string text() const;
};

/// A child process whose standard streams are pipes. It has its own process group, so that Ctrl-C reaches only the
/// parent. It is killed when this object is destroyed or the parent dies. No member function blocks indefinitely.
class Process {
 public:
  struct Output {
    std::string out;
    std::string err;
  };

  /// `command` starts with the path of the program.
  Process(std::vector<std::string> command, const Environment& variables);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Queues `text` for the child's standard input.
  void send(std::string_view text) { unsent_ += text; }
  void close_input() { input_ = Descriptor(); }
  /// Sends queued input, and returns the child's output since the last call. Waits up to `timeout` for output.
  Output exchange(std::chrono::milliseconds timeout);
  /// Returns how the child ended, or nothing if it is still running.
  [[nodiscard]] std::optional<Termination> termination() const;

 private:
  void deliver_input();

  pid_t pid_ = -1;
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  std::string unsent_;
};

/// The environment variables of this process.
Environment inherited_environment();

}  // namespace gpuqual
