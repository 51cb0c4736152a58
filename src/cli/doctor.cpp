#include <fmt/format.h>

#include <iostream>

#include "cli/command_line.hpp"
#include "report/report.hpp"
#include "runner/gpus.hpp"
#include "runner/queries.hpp"
#include "toolkit/library_search.hpp"
#include "util/exit_status.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

struct Diagnosis {
  int exit_status;
  std::string line;
};

Diagnosis diagnose_gpu(const GpuInfo& gpu, const Launcher& launcher) {
  if (gpu.state == GpuState::broken) return {exit_failure, "BROKEN: " + gpu.problem};
  if (gpu.state == GpuState::absent) return {exit_ok, "NO GPU: only the CPU cases can run: " + gpu.problem};
  if (gpu.state == GpuState::busy) return {exit_no_verdict, "BUSY: the GPU was not tested: " + gpu.problem};
  const auto health_check = run_health_check(launcher, true);
  if (health_check.passed()) return {exit_ok, fmt::format("READY: {} passed on {}", health_check_id(true), gpu.name)};
  if (health_check.cause == Cause::busy)
    return {exit_no_verdict, "BUSY: the GPU was not tested: " + health_check.reason};
  return {exit_failure,
          fmt::format("BROKEN: CUDA starts, but {} did not pass: {}", health_check_id(true), health_check.reason)};
}

Diagnosis diagnose(const Machine& machine, const Launcher& launcher, bool has_toolkit) {
  auto gpu = diagnose_gpu(machine.gpu, launcher);
  // Without a GPU no library is needed, unless one was asked for.
  const bool needs_libraries = machine.gpu.state != GpuState::absent || has_toolkit;
  if (gpu.exit_status == exit_failure || !needs_libraries || machine.problems.empty()) return gpu;
  return {exit_failure,
          fmt::format("BROKEN: {}, listed above. Install what is missing, or name a --toolkit that has it.",
                      counted(machine.problems.size(), "problem"))};
}

/// Prints a note if a library was not loaded from `directory`, the value of the environment variable `variable`.
void remark_on_cuda_home(const Library& library, const char* variable, const std::string& directory) {
  if (library.source == LibrarySource::library_path && !library.path.starts_with(directory + "/")) {
    std::cout << fmt::format(
        "{0} comes from LD_LIBRARY_PATH, which overrides {1}. To test the one in {1}, use --toolkit.\n", library.name,
        variable);
  } else if (library.source > LibrarySource::cuda_home) {
    std::cout << fmt::format("{} has no {}, so its cases use the default one.\n", variable, library.name);
  }
}

/// Prints notes on missing or unexpected libraries. These are not errors, since a run may not need the library.
void remark_on_libraries(const Machine& machine, bool has_toolkit) {
  if (!machine.problems.empty() || machine.build.cuda_compiler.empty()) return;
  const char* home = cuda_home_variable(machine.host.environment);
  for (const auto* name : vendor_libraries) {
    const auto* library = find_library(machine.libraries, name);
    if (has_toolkit && (library == nullptr || !library->from_toolkit)) {
      std::cout << fmt::format("--toolkit has no {}, so its cases need the default one.\n", name);
    } else if (library == nullptr && machine.gpu.state != GpuState::absent) {
      std::cout << fmt::format("{} cannot be loaded, so its cases will end in errors that say why.\n", name);
    } else if (library != nullptr && home != nullptr) {
      remark_on_cuda_home(*library, home, machine.host.environment.at(home));
    }
  }
}

}  // namespace

int doctor_subcommand(CommandLine& line) {
  line.set_exit_status_help(
      "0 the machine is ready, or has no GPU; 1 something is broken; 2 bad usage; 3 the GPU is busy.");
  line.add_toolkit();
  line.add_device();
  line.parse();
  const auto& request = line.request;
  Console console;
  auto launcher = launcher_for(requested_settings(request), console);
  const KernelCache cache;
  launcher.use(cache);
  const auto machine = probe_machine(launcher);
  std::cout << machine_text(machine) << '\n' << std::flush;
  remark_on_libraries(machine, request.toolkit.has_value());
  const auto diagnosis = diagnose(machine, launcher, request.toolkit.has_value());
  std::cout << printable(diagnosis.line) << '\n';
  return diagnosis.exit_status;
}

}  // namespace gpuqual
