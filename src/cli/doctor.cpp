#include <fmt/format.h>

#include <iostream>

#include "cli/subcommands.hpp"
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
  if (gpu.state == GpuState::busy) return {exit_no_verdict, "BUSY: the GPU was not tried: " + gpu.problem};
  const auto canary = run_canary(launcher, true);
  if (canary.passed()) return {exit_ok, fmt::format("READY: {} passed on {}", canary_id(true), gpu.name)};
  if (canary.cause == Cause::busy) return {exit_no_verdict, "BUSY: the GPU was not tried: " + canary.reason};
  return {exit_failure, fmt::format("BROKEN: CUDA starts, but {} did not pass: {}", canary_id(true), canary.reason)};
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

/// Says so if a library is not the one in `directory`, which `variable` names.
void remark_on_cuda_home(const Library& library, const char* variable, const std::string& directory) {
  if (library.source == LibrarySource::library_path && !library.path.starts_with(directory + "/")) {
    std::cout << fmt::format(
        "{0} comes from LD_LIBRARY_PATH, which outranks {1}. To test the one in {1}, use --toolkit.\n", library.name,
        variable);
  } else if (library.source > LibrarySource::cuda_home) {
    std::cout << fmt::format("{} has no {}, so its cases use the default one.\n", variable, library.name);
  }
}

/// What is no fault, since not every run needs every library.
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

int doctor_subcommand(const Request& request) {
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
