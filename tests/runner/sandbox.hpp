#pragma once

#include <functional>
#include <string>

#include "results/run.hpp"
#include "tests/support/scratch.hpp"
#include "util/process.hpp"

namespace gpuqual::test {

struct Ended {
  int status = 0;  ///< The exit status, or 128 plus the signal, as in a shell.
  std::string out;
  std::string err;

  [[nodiscard]] std::string text() const { return out + err; }
  [[nodiscard]] std::string last_line() const;
};

/// Waits for the end of a command.
Ended finish(Process& process);

/// Waits until `holds` is true. Returns false after a minute, which no working program needs.
bool eventually(const std::function<bool()>& holds);

/// A directory in which shell commands run the real programs, found on the PATH. Only the answer to
/// `gpuqual-check --machine` is faked, so that tests behave the same with any GPU or none. By default it is "no GPU".
///
/// `$PLUGIN` is the plugin that misbehaves, and `$BUILT` the directory of the programs as they were built.
class Sandbox : public Scratch {
 public:
  Sandbox();

  /// Makes the machine probe report `machine`.
  void pretend(const Machine& machine);
  /// Replaces the machine probe with a shell script.
  void probe_with(const std::string& script) { write("probe", script); }

  [[nodiscard]] Process start(const std::string& command) const;
  [[nodiscard]] Ended shell(const std::string& command) const;
  /// Returns a `gpuqual run` command with the plugin and `-o out`. In `arguments`, "@" is short for "test.misbehave/".
  [[nodiscard]] static std::string run_command(const std::string& arguments);
  [[nodiscard]] Ended run(const std::string& arguments) const { return shell(run_command(arguments)); }

  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] bool has(const std::string& name) const { return std::filesystem::exists(path() / name); }
  /// Reads the run in "out".
  [[nodiscard]] Run record() const;
  /// Returns the outcomes of that run's cases in order, as in "passed error -", where "-" means not reached.
  [[nodiscard]] std::string outcomes() const;
};

}  // namespace gpuqual::test
