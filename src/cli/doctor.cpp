#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/command_line.hpp"
#include "cli/comparing.hpp"
#include "report/report.hpp"
#include "report/summary/software.hpp"
#include "results/json_lines.hpp"
#include "runner/gpus.hpp"
#include "runner/queries.hpp"
#include "toolkit/cuda_releases.hpp"
#include "toolkit/library_search.hpp"
#include "util/exit_status.hpp"
#include "util/terminal.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// One of the four conclusions that doctor can reach.
struct MachineState {
  std::string_view key;
  std::string_view word;
  int exit_status;
  TextStyle style;
};

constexpr MachineState machine_ready{"ready", "READY", exit_ok, TextStyle::green};
constexpr MachineState machine_without_gpu{"no_gpu", "NO GPU", exit_ok, TextStyle::yellow};
constexpr MachineState machine_busy{"busy", "BUSY", exit_no_verdict, TextStyle::yellow};
constexpr MachineState machine_broken{"broken", "BROKEN", exit_failure, TextStyle::red};

struct Diagnosis {
  MachineState state;
  std::string reason;

  [[nodiscard]] std::string line() const { return printable(fmt::format("{}: {}", state.word, reason)); }
};

Diagnosis diagnose_gpu(const GpuInfo& gpu, const Launcher& launcher) {
  if (gpu.state == GpuState::broken) return {machine_broken, gpu.problem};
  if (gpu.state == GpuState::absent) return {machine_without_gpu, "only the CPU cases can run: " + gpu.problem};
  if (gpu.state == GpuState::busy) return {machine_busy, "the GPU was not tested: " + gpu.problem};
  const auto health_check = run_health_check(launcher, true);
  if (health_check.passed()) return {machine_ready, fmt::format("{} passed on {}", health_check_id(true), gpu.name)};
  if (health_check.cause == Cause::busy) return {machine_busy, "the GPU was not tested: " + health_check.reason};
  return {machine_broken,
          fmt::format("CUDA starts, but {} did not pass: {}", health_check_id(true), health_check.reason)};
}

Diagnosis diagnose(const Machine& machine, const Launcher& launcher, bool has_toolkit) {
  auto gpu = diagnose_gpu(machine.gpu, launcher);
  // Without a GPU no library is needed, unless one was asked for.
  const bool needs_libraries = machine.gpu.state != GpuState::absent || has_toolkit;
  if (gpu.state.exit_status == exit_failure || !needs_libraries || machine.problems.empty()) return gpu;
  return {machine_broken, fmt::format("{}, listed above. Install what is missing, or name a --toolkit that has it.",
                                      counted(machine.problems.size(), "problem"))};
}

/// Adds a note if a library was not loaded from `directory`, the value of the environment variable `variable`.
void add_cuda_home_note(const Library& library, const char* variable, const std::string& directory,
                        std::vector<std::string>& notes) {
  if (library.source == LibrarySource::library_path && !library.path.starts_with(directory + "/")) {
    notes.push_back(
        fmt::format("{0} comes from LD_LIBRARY_PATH, which overrides {1}. To test the one in {1}, use --toolkit.",
                    library.name, variable));
  } else if (library.source > LibrarySource::cuda_home) {
    notes.push_back(fmt::format("{} has no {}, so its cases use the default one.", variable, library.name));
  }
}

/// Returns notes on missing or unexpected libraries. These are not errors, since a run may not need the library.
std::vector<std::string> notes_on_libraries(const Machine& machine, bool has_toolkit) {
  std::vector<std::string> notes;
  if (!machine.problems.empty() || machine.build.cuda_compiler.empty()) return notes;
  const char* home = cuda_home_variable(machine.host.environment);
  for (const auto* name : vendor_libraries) {
    const auto* library = find_library(machine.libraries, name);
    if (has_toolkit && (library == nullptr || !library->from_toolkit)) {
      notes.push_back(fmt::format("--toolkit has no {}, so its cases need the default one.", name));
    } else if (library == nullptr && machine.gpu.state != GpuState::absent) {
      notes.push_back(fmt::format("{} cannot be loaded, so its cases will end in errors that say why.", name));
    } else if (library != nullptr && home != nullptr) {
      add_cuda_home_note(*library, home, machine.host.environment.at(home), notes);
    }
  }
  return notes;
}

std::string doctor_text(Machine machine, const std::vector<std::string>& notes) {
  for (auto& library : machine.libraries) library.version = version_with_release(library.name, library.version);
  auto text = machine_text(machine) + '\n';
  for (const auto& note : notes) text += line_of(note);
  return text;
}

/// The machine's parts have the same keys as in a run's record.
std::string doctor_json(const Machine& machine, const std::vector<std::string>& notes, const Diagnosis& diagnosis) {
  using Json = nlohmann::ordered_json;
  const auto recorded = Json::parse(encode(Reply{.machine = machine})).at("machine");
  auto libraries = recorded.value("libraries", Json::array());
  for (auto& library : libraries) {
    const auto release = cuda_release_of(library.value("name", ""), library.value("version", ""));
    library["cuda_release"] = release.empty() ? Json() : Json(release);
  }
  const Json json{{"state", diagnosis.state.key},
                  {"exit_status", diagnosis.state.exit_status},
                  {"line", diagnosis.line()},
                  {"gpu", recorded.at("gpu")},
                  {"libraries", libraries},
                  {"host", recorded.value("host", Json::object())},
                  {"build", recorded.value("build", Json::object())},
                  {"problems", machine.problems},
                  {"notes", notes}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

int doctor_subcommand(CommandLine& line) {
  bool json = false;
  line.set_exit_status_help(
      "0 the machine is ready, or has no GPU; 1 something is broken; 2 bad usage; 3 the GPU is busy.");
  line.add_toolkit();
  line.add_device();
  line.add_choice("--format", "terminal (the default) or json", {"terminal", "json"},
                  [&](std::size_t index) { json = index == 1; });
  line.parse();
  const auto& request = line.request;
  Console console;
  auto launcher = launcher_for(requested_settings(request), console);
  const KernelCache cache;
  launcher.use(cache);
  const auto machine = probe_machine(launcher);
  const auto notes = notes_on_libraries(machine, request.toolkit.has_value());
  // The description comes first, since the health check may hang on a broken GPU.
  if (!json) std::cout << doctor_text(machine, notes) << std::flush;
  const auto diagnosis = diagnose(machine, launcher, request.toolkit.has_value());
  if (json) return print_verdict(doctor_json(machine, notes, diagnosis), diagnosis.state.exit_status);
  std::cout << line.presentation.terminal.with_styled_status(diagnosis.line(), diagnosis.state.style) << '\n';
  return diagnosis.state.exit_status;
}

}  // namespace gpuqual
