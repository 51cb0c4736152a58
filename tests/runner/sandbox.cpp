#include "tests/runner/sandbox.hpp"

#include <fmt/ranges.h>

#include <thread>

#include "results/json_lines.hpp"
#include "results/record.hpp"
#include "util/text.hpp"

namespace gpuqual::test {
namespace {

namespace fs = std::filesystem;

constexpr double timeout_s = 60;
constexpr std::chrono::milliseconds tick{5};

}  // namespace

std::string Ended::last_line() const { return split(trim(out), '\n').back(); }

bool eventually(const std::function<bool()>& holds) {
  for (const Stopwatch waited; waited.elapsed_s() < timeout_s; std::this_thread::sleep_for(tick)) {
    if (holds()) return true;
  }
  return false;
}

Ended finish(Process& process) {
  Ended ended;
  process.close_input();
  for (const Stopwatch waited; waited.elapsed_s() < timeout_s;) {
    const auto termination = process.termination();
    const auto [out, err] = process.exchange(tick);
    ended.out += out;
    ended.err += err;
    if (!termination || !out.empty() || !err.empty()) continue;
    ended.status = termination->signal == 0 ? termination->exit_status : 128 + termination->signal;
    return ended;
  }
  throw Error("a command did not end; it printed: " + ended.text());
}

Sandbox::Sandbox() {
  const fs::path built = GPUQUAL_PROGRAMS;
  const auto check = write("bin/gpuqual-check", R"(#!/bin/sh
if [ "$1" = --machine ]; then exec /bin/sh ./probe; fi
exec "$BUILT/gpuqual-check" "$@"
)");
  fs::permissions(check, fs::perms::owner_all);
  // gpuqual is copied, not linked, since it looks for its workers next to its real path.
  fs::copy_file(built / "gpuqual", path() / "bin/gpuqual");
  fs::create_symlink(built / "gpuqual-bench", path() / "bin/gpuqual-bench");
  fs::create_directory(path() / "tmp");
  pretend({.gpu = {.state = GpuState::absent, .problem = "no GPU"}});
}

void Sandbox::pretend(const Machine& machine) {
  probe_with(fmt::format("printf '%s\\n' {}\n", shell_quote(encode(Reply{.machine = machine}))));
}

Process Sandbox::start(const std::string& command) const {
  auto variables = inherited_environment();
  // gpuqual-check uses GoogleTest too, and must not inherit this program's filter or shard.
  std::erase_if(variables, [](const auto& variable) { return variable.first.starts_with("GTEST_"); });
  variables["PATH"] = fmt::format("{}:{}", (path() / "bin").string(), variables["PATH"]);
  variables["TMPDIR"] = path() / "tmp";
  variables["BUILT"] = GPUQUAL_PROGRAMS;
  variables["PLUGIN"] = GPUQUAL_MISBEHAVE;
  return {{"/bin/sh", "-c", fmt::format("cd {} || exit 99; ulimit -c 0; {}", shell_quote(path().native()), command)},
          variables};
}

Ended Sandbox::shell(const std::string& command) const {
  auto process = start(command);
  return finish(process);
}

std::string Sandbox::run_command(const std::string& arguments) {
  return "exec gpuqual run -o out --plugin \"$PLUGIN\" " + replace_all(arguments, "@", "test.misbehave/");
}

std::string Sandbox::read(const std::string& name) const { return read_if_present(path() / name); }

Run Sandbox::record() const { return read_run(path() / "out"); }

std::string Sandbox::outcomes() const {
  const auto recorded = record();
  std::vector<std::string_view> names;
  for (const auto& one : recorded.cases()) {
    const auto* result = one.deciding_result();
    names.push_back(result == nullptr ? "-" : name_of(result->status.outcome));
  }
  return fmt::format("{}", fmt::join(names, " "));
}

}  // namespace gpuqual::test
