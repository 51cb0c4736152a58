#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/results.hpp"
#include "toolkit/toolkit.hpp"

namespace gpuqual {

enum class GpuState : std::uint8_t {
  broken,  ///< An NVIDIA GPU is present and CUDA cannot use it.
  absent,
  busy,  ///< Another process has exclusive use of the GPU, or too much of its memory.
  ready,
};

std::string_view name_of(GpuState state);

struct GpuInfo {
  GpuState state = GpuState::broken;
  std::string problem;  ///< Why the GPU is not ready, and what to do about it.
  std::string name;
  std::string uuid;
  std::string compute_capability;
  std::string driver;       ///< The driver's version, such as "580.178.04".
  std::string driver_cuda;  ///< The newest CUDA that the driver supports.
  std::string runtime;      ///< The version of the statically linked CUDA runtime.
  std::string compute_mode;
  std::string memory_tracing;  ///< "on", or the reason why allocations cannot be traced.
  std::optional<std::uint64_t> memory_bytes;
  std::optional<std::uint64_t> context_bytes;  ///< The GPU memory that a CUDA context uses.
  std::optional<std::uint64_t> l2_bytes;
  std::optional<int> multiprocessors;
  std::optional<int> max_sm_clock_mhz;
  std::optional<int> max_memory_clock_mhz;
  std::optional<int> power_limit_w;
  std::optional<bool> ecc;
  std::optional<bool> mig;
  int other_processes = 0;
  std::optional<bool> lists_processes;  ///< False if the driver lists no processes, so other jobs may go unseen.
};

/// The GPU's memory minus that of a CUDA context. If the context's size was not recorded, `assumed_context_bytes` is
/// used.
std::optional<std::uint64_t> memory_excluding_context(const GpuInfo& gpu, std::uint64_t assumed_context_bytes);

/// The status of a GPU case that is skipped because `gpu` is not ready.
Status skipped_for(const GpuInfo& gpu);

struct HostInfo {
  std::string name;
  std::string system;
  std::string kernel;
  std::string cpu;
  int cpus = 0;  ///< The number of CPUs that this job may use.
  std::uint64_t memory_bytes = 0;
  std::map<std::string, std::string> environment;  ///< The variables that change how CUDA behaves.
  /// True if `environment` is complete. Records of the first release have only a few of the variables.
  std::optional<bool> all_variables;
};

struct BuildInfo {
  std::string version;
  std::string revision;
  std::string compiler;
  std::string flags;
  std::string cuda_compiler;  ///< Empty for a build without CUDA.
  std::string cuda_flags;
  std::string cuda_architectures;
};

std::string_view name_of(LibrarySource source);

/// A shared library that a worker had loaded.
struct Library {
  std::string name;  ///< The name without "lib" and ".so", such as "cufft".
  std::string version;
  std::string path;
  bool from_toolkit = false;  ///< True if `--toolkit` supplied it.
  LibrarySource source = LibrarySource::unrecorded;
  /// The root of the toolkit, conda environment or pip directory that holds it. Libraries that were installed together
  /// have the same one. Empty if `source` is `unrecorded`.
  std::string installation;

  bool operator==(const Library&) const = default;
};

struct PluginFile {
  std::string name;  ///< The name of the file, without its directory.
  std::string hash;  ///< The hash of the file's contents.
};

struct Machine {
  GpuInfo gpu;
  HostInfo host;
  BuildInfo build;
  std::vector<Library> libraries;
  std::vector<std::string> problems;  ///< Libraries that could not be loaded, and why.
  std::vector<PluginFile> plugins;
};

/// Finds a library by name, or returns null. Of several copies, it returns the first whose source has precedence.
const Library* find_library(const std::vector<Library>& libraries, std::string_view name);

/// Describes each difference in GPU model, driver, libraries, build, plugins or environment variables. Results from two
/// machines can be part of one run only if there is none.
std::vector<std::string> version_differences(const Machine& recorded, const Machine& present);

/// Describes this build. CMake generates the definition.
BuildInfo build_info();

HostInfo describe_host();

/// The recorded environment variables that change results or speed. Those that only select a GPU or a toolkit, or name
/// a job's own directories, are left out.
std::map<std::string, std::string> result_variables(const HostInfo& host);

}  // namespace gpuqual
