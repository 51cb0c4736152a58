#include "results/machine.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <span>

#include "results/plugin_files.hpp"
#include "toolkit/library_search.hpp"
#include "util/host.hpp"
#include "util/process.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

std::map<std::string, std::string> versions_by_name(const Machine& machine) {
  std::map<std::string, std::string> versions{{"GPU", machine.gpu.name},
                                              {"driver", machine.gpu.driver},
                                              {"CUDA runtime", machine.gpu.runtime},
                                              {"gpuqual version", machine.build.version},
                                              {"gpuqual revision", machine.build.revision},
                                              {"compiler", machine.build.compiler}};
  // MIG instances of one GPU model differ in size.
  if (machine.gpu.multiprocessors) versions["multiprocessors"] = std::to_string(*machine.gpu.multiprocessors);
  for (const auto& library : machine.libraries) {
    const bool in_use = &library == find_library(machine.libraries, library.name);
    if (in_use && !library.version.empty()) versions[library.name] = library.version;
  }
  return versions;
}

/// The precedence of a library's source. A record of the first release says only whether it came from `--toolkit`.
LibrarySource rank_of(const Library& library) {
  if (library.from_toolkit) return LibrarySource::toolkit_flag;
  return library.source == LibrarySource::unrecorded ? LibrarySource::system : library.source;
}

/// Adds the variables that change results, unless one of the records is from a release that stored only a few.
void add_variables(const HostInfo& recorded, const HostInfo& present, std::map<std::string, std::string>& before,
                   std::map<std::string, std::string>& now) {
  if (!recorded.all_variables.value_or(false) || !present.all_variables.value_or(false)) return;
  before.merge(result_variables(recorded));
  for (const auto& [name, value] : result_variables(present)) {
    now[name] = value;
    before.try_emplace(name);
  }
}

std::string_view or_none(const std::string& text) { return text.empty() ? std::string_view("none") : text; }

/// Patterns of the environment variables that change results or speed, apart from those in `nvidia_libraries`.
/// CUDA_CACHE_* is left out because the runner sets it.
constexpr std::array result_patterns{"CUDA_AUTO_BOOST",
                                     "CUDA_BINARY_LOADER_THREAD_COUNT",
                                     "CUDA_DEVICE_DEFAULT_PERSISTING_L2_CACHE_PERCENTAGE_LIMIT",
                                     "CUDA_DEVICE_MAX_*CONNECTIONS",
                                     "CUDA_DISABLE_*JIT",
                                     "CUDA_DISABLE_PERF_BOOST",
                                     "CUDA_FORCE_*JIT",
                                     "CUDA_FORCE_PRELOAD_LIBRARIES",
                                     "CUDA_GRAPHS_USE_NODE_PRIORITY",
                                     "CUDA_LAUNCH_BLOCKING",
                                     "CUDA_MANAGED_FORCE_DEVICE_ALLOC",
                                     "CUDA_MODULE_*LOADING",
                                     "CUDA_MPS_*",
                                     "CUDA_SCALE_LAUNCH_QUEUES",
                                     "NVIDIA_TF32_OVERRIDE",
                                     shared_bytes_variable};

/// These variables are recorded, but they differ from job to job without changing what is measured.
constexpr std::array placement_patterns{visible_gpus_variable, "CUDA_DEVICE_ORDER", "CUDA_MPS_*_DIRECTORY"};

bool matches_any(std::span<const char* const> patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const char* pattern) { return fnmatch(pattern, name.c_str(), 0) == 0; });
}

bool changes_results(const std::string& variable) {
  const auto reads_it = [&](const NvidiaLibrary& library) { return matches_any(library.variables, variable); };
  return matches_any(result_patterns, variable) || std::ranges::any_of(nvidia_libraries, reads_it);
}

}  // namespace

std::string_view name_of(GpuState state) {
  constexpr std::array names{"broken", "absent", "busy", "ready"};
  return names.at(static_cast<std::size_t>(state));
}

std::string_view name_of(LibrarySource source) {
  constexpr std::array names{"", "toolkit_flag", "library_path", "cuda_home", "nvcc_path", "build", "system"};
  return names.at(static_cast<std::size_t>(source));
}

std::optional<std::uint64_t> memory_excluding_context(const GpuInfo& gpu, std::uint64_t assumed_context_bytes) {
  if (!gpu.memory_bytes) return std::nullopt;
  return *gpu.memory_bytes - std::min(*gpu.memory_bytes, gpu.context_bytes.value_or(assumed_context_bytes));
}

Status skipped_for(const GpuInfo& gpu) {
  return {.outcome = Outcome::skipped,
          .cause = gpu.state == GpuState::busy ? Cause::busy : Cause::no_gpu,
          .reason = gpu.problem};
}

const Library* find_library(const std::vector<Library>& libraries, std::string_view name) {
  const Library* best = nullptr;
  for (const auto& library : libraries) {
    if (library.name == name && (best == nullptr || rank_of(library) < rank_of(*best))) best = &library;
  }
  return best;
}

std::vector<std::string> version_differences(const Machine& recorded, const Machine& present) {
  auto before = versions_by_name(recorded);
  auto now = versions_by_name(present);
  add_variables(recorded.host, present.host, before, now);
  // A worker that found its GPU busy loaded fewer libraries, so a missing library is not a difference.
  if (recorded.gpu.state != GpuState::busy) {
    for (const auto& [what, value] : now) before.try_emplace(what);
  }
  auto differences = plugin_differences(recorded.plugins, present.plugins);
  for (const auto& [what, value] : before) {
    if (now[what] != value)
      differences.push_back(fmt::format("{} was {} and is {}", what, or_none(value), or_none(now[what])));
  }
  return differences;
}

HostInfo describe_host() {
  utsname names{};
  uname(&names);
  HostInfo host{.name = names.nodename,
                .system = replace_all(value_in("/etc/os-release", "PRETTY_NAME"), "\"", ""),
                .kernel = fmt::format("{} {} {}", names.sysname, names.release, names.machine),
                .cpu = value_in("/proc/cpuinfo", "model name"),
                .cpus = usable_cpus(),
                .memory_bytes = bytes_in("/proc/meminfo", "MemTotal").value_or(0)};
  const auto variables = inherited_environment();
  for (const auto& [name, value] : variables) {
    if (changes_results(name) || matches_any(placement_patterns, name)) host.environment[name] = value;
  }
  // Resolve symbolic links, as for the libraries' paths, so that a reader can tell which libraries came from here.
  if (const char* name = cuda_home_variable(variables)) {
    std::error_code unreadable;
    host.environment[name] = std::filesystem::weakly_canonical(variables.at(name), unreadable);
  }
  host.all_variables = true;
  return host;
}

std::map<std::string, std::string> result_variables(const HostInfo& host) {
  auto variables = host.environment;
  std::erase_if(variables, [](const auto& variable) {
    return !changes_results(variable.first) || matches_any(placement_patterns, variable.first);
  });
  return variables;
}

}  // namespace gpuqual
