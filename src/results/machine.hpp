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
  busy,  ///< Another process has the GPU to itself.
  ready,
};

std::string_view name_of(GpuState state);

struct GpuInfo {
  GpuState state = GpuState::broken;
  std::string problem;  ///< Why it is not ready, and what to do.
  std::string name;
  std::string uuid;
  std::string compute_capability;
  std::string driver;       ///< "580.178.04"
  std::string driver_cuda;  ///< The newest CUDA that the driver supports.
  std::string runtime;      ///< The CUDA runtime that is built in.
  std::string compute_mode;
  std::string memory_tracing;  ///< "on", or why it is unavailable.
  std::optional<std::uint64_t> memory_bytes;
  std::optional<std::uint64_t> context_bytes;  ///< What a process takes of that by starting CUDA.
  std::optional<std::uint64_t> l2_bytes;
  std::optional<int> multiprocessors;
  std::optional<int> max_sm_clock_mhz;
  std::optional<int> max_memory_clock_mhz;
  std::optional<int> power_limit_w;
  std::optional<bool> ecc;
  std::optional<bool> mig;
  int other_processes = 0;
  std::optional<bool> lists_processes;  ///< If the driver does not, another job on the GPU may go unseen.
};

/// The GPU's memory less a context, which is taken to be `assumed_context_bytes` if it is not on record.
std::optional<std::uint64_t> memory_beside_context(const GpuInfo& gpu, std::uint64_t assumed_context_bytes);

/// The status of a GPU case where `gpu` is not ready.
Status skipped_for(const GpuInfo& gpu);

struct HostInfo {
  std::string name;
  std::string system;
  std::string kernel;
  std::string cpu;
  int cpus = 0;  ///< How many this job may use.
  std::uint64_t memory_bytes = 0;
  std::map<std::string, std::string> environment;  ///< The variables that change how CUDA behaves.
  /// True if `environment` would hold every such variable. The first release recorded only a few.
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

/// A shared library that was really mapped.
struct Library {
  std::string name;  ///< "cufft"
  std::string version;
  std::string path;
  bool from_toolkit = false;  ///< It is the one that `--toolkit` supplied.
  LibrarySource source = LibrarySource::unrecorded;
  /// The root of the toolkit, conda environment or pip directory that holds it. Libraries that were installed together
  /// have the same one. Empty if `source` is `unrecorded`.
  std::string installation;

  bool operator==(const Library&) const = default;
};

struct PluginFile {
  std::string name;  ///< The name of the file, without its directory.
  std::string hash;  ///< Of the file's contents.
};

struct Machine {
  GpuInfo gpu;
  HostInfo host;
  BuildInfo build;
  std::vector<Library> libraries;
  std::vector<std::string> problems;  ///< Libraries that could not be loaded, and why.
  std::vector<PluginFile> plugins;
};

/// Null if it is not among them. Of several copies, the first from the highest-ranking source.
const Library* find_library(const std::vector<Library>& libraries, std::string_view name);

/// What differs in GPU model, driver, libraries or build: all that must agree for two machines to share a run.
std::vector<std::string> version_differences(const Machine& recorded, const Machine& present);

/// Defined by a generated file.
BuildInfo build_info();

HostInfo describe_host();

/// The recorded environment variables that change results or speed. Those that only select a GPU or a toolkit, or name
/// a job's own directories, are left out.
std::map<std::string, std::string> result_variables(const HostInfo& host);

}  // namespace gpuqual
