#include "results/host_info.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <span>

#include "toolkit/library_search.hpp"
#include "util/host.hpp"
#include "util/process.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// Patterns of the environment variables that change results or speed. A bare prefix such as CUBLAS_* would also match
/// the CUBLAS_ROOT and CUBLAS_VERSION of environment modules. The runner sets CUDA_CACHE_* itself.
constexpr std::array result_patterns{
    // The driver and the runtime.
    "CUDA_AUTO_BOOST", "CUDA_BINARY_LOADER_THREAD_COUNT", "CUDA_DEVICE_DEFAULT_PERSISTING_L2_CACHE_PERCENTAGE_LIMIT",
    "CUDA_DEVICE_MAX_*CONNECTIONS", "CUDA_DISABLE_*JIT", "CUDA_DISABLE_PERF_BOOST", "CUDA_FORCE_*JIT",
    "CUDA_FORCE_PRELOAD_LIBRARIES", "CUDA_GRAPHS_USE_NODE_PRIORITY", "CUDA_LAUNCH_BLOCKING",
    "CUDA_MANAGED_FORCE_DEVICE_ALLOC", "CUDA_MODULE_*LOADING", "CUDA_MPS_*", "CUDA_SCALE_LAUNCH_QUEUES",
    // The libraries' arithmetic and their choice of kernels.
    "NVIDIA_TF32_OVERRIDE", "CUBLAS_AUTOTUNING_*", "CUBLAS_EMULATE_*", "CUBLAS_EMULATION_*", "CUBLAS_FIXEDPOINT_*",
    "CUBLAS_WORKSPACE_CONFIG", "CUBLASLT_DISABLE_*", "CUBLASLT_HEURISTICS_*", "CUFFT_DISABLE_*", "CUFFT_FORCE_*",
    // Logging, which slows every call.
    "CUBLAS_LOGINFO_DBG", "CUBLAS*_NVTX_LEVEL", "CUBLASLT_LOG_LEVEL", "CUBLASLT_LOG_MASK", "CUSOLVERDN_LOG_LEVEL",
    "CUSOLVERDN_LOG_MASK", "CUSOLVERDN_NVTX_LEVEL", shared_bytes_variable};

/// These are recorded, but differ from job to job without changing what is measured.
constexpr std::array placement_patterns{visible_gpus_variable, "CUDA_DEVICE_ORDER", "CUDA_MPS_*_DIRECTORY"};

bool matches_any(std::span<const char* const> patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const char* pattern) { return fnmatch(pattern, name.c_str(), 0) == 0; });
}

}  // namespace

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
    if (matches_any(result_patterns, name) || matches_any(placement_patterns, name)) host.environment[name] = value;
  }
  // Without links, like the paths of the libraries, so that a reader can tell which of them it supplied.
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
    return !matches_any(result_patterns, variable.first) || matches_any(placement_patterns, variable.first);
  });
  return variables;
}

}  // namespace gpuqual
