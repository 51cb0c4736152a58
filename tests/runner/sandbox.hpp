#pragma once

#include <functional>
#include <string>

#include "results/run.hpp"
#include "tests/support/scratch.hpp"
#include "util/process.hpp"

namespace gpuqual::test {

struct Ended {
  int status = 0;  ///< As a shell gives it.
  std::string out;
  std::string err;

  /// For the message of an assertion.
  [[nodiscard]] std::string text() const { return out + err; }
  [[nodiscard]] std::string last_line() const;
};

/// Waits for the end of a command.
Ended finish(Process& process);

/// False if it still does not hold after a wait that no sound program needs.
bool eventually(const std::function<bool()>& holds);

/// A directory in which shell commands run the real programs, found on the PATH. Only the answer to
/// `gpuqual-check --machine` is made up, so that tests go the same way with any GPU or none; at first it is "no GPU".
///
/// `$PLUGIN` is the plugin that misbehaves, and `$BUILT` the directory of the programs as they were built.
class Sandbox : public Scratch {
 public:
  Sandbox();

  void pretend(const Machine& machine);
  /// Shell commands that stand in for the probe.
  void probe_with(const std::string& script) { write("probe", script); }

  [[nodiscard]] Process start(const std::string& command) const;
  [[nodiscard]] Ended shell(const std::string& command) const;
  /// `gpuqual run` with the plugin, into the directory "out". In `arguments`, "@" is short for "test.misbehave/".
  [[nodiscard]] static std::string run_command(const std::string& arguments);
  [[nodiscard]] Ended run(const std::string& arguments) const { return shell(run_command(arguments)); }

  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] bool has(const std::string& name) const { return std::filesystem::exists(path() / name); }
  /// The run in "out".
  [[nodiscard]] Run record() const;
  /// Of its cases in order, as in "passed error -", where "-" was not reached.
  [[nodiscard]] std::string outcomes() const;
};

}  // namespace gpuqual::test
