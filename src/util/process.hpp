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

/// "SIGTERM", or "signal 40"
std::string signal_name(int number);

struct Termination {
  int exit_status = 0;
  int signal = 0;  ///< The one that ended it, if one did.

  [[nodiscard]] bool clean() const { return exit_status == 0 && signal == 0; }
  /// "exited with 2", "was killed by SIGABRT (Aborted)"
  [[nodiscard]] std::string text() const;
};

/// A child on three pipes. It leads a process group, so that Ctrl-C reaches its owner alone, and it outlives neither
/// this object nor this process. No member blocks for longer than it says.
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

  /// Queues `text` for its standard input.
  void send(std::string_view text) { unsent_ += text; }
  void close_input() { input_ = Descriptor(); }
  /// Delivers queued input, and returns what has been written since the last call, waiting for some up to `patience`.
  Output exchange(std::chrono::milliseconds patience);
  /// Empty while it runs.
  [[nodiscard]] std::optional<Termination> termination() const;

 private:
  void deliver_input();

  pid_t pid_ = -1;
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  std::string unsent_;
};

/// The variables of this process.
Environment inherited_environment();

}  // namespace gpuqual
