#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace gpuqual {

/// The processes that use a GPU, as far as the driver shows them to this process.
struct GpuProcesses {
  enum class Kind : std::uint8_t {
    compute,
    graphics,    ///< The process also has a graphics context, which nvidia-smi shows as C+G.
    mps_client,  ///< The driver attributes this process's work to the MPS server.
    mps_server,
  };

  struct Process {
    unsigned pid = 0;
    std::optional<std::uint64_t> bytes;
    Kind kind = Kind::compute;
    std::optional<unsigned> sm_percent;  ///< Recent SM utilisation, if the driver reports it.
  };

  std::vector<Process> compute;      ///< The processes that have a CUDA context.
  bool has_graphics = false;         ///< The GPU drives a display or runs a graphics program.
  bool may_hold_page_cache = false;  ///< Linux manages the GPU's memory, so used memory may be page cache.
  std::uint64_t used_bytes = 0;
  /// The number of other processes that ran kernels recently but are not in `compute`. It is set only if
  /// `may_hold_page_cache` is true.
  int unlisted_computing = 0;
};

/// A summary of the processes on a GPU, other than this one.
struct OtherProcesses {
  /// The number of processes that may allocate more memory, even if they are idle. Desktops and the MPS server do not
  /// count.
  int jobs = 0;
  /// The number of processes that run kernels, or whose activity is unknown. Only these disturb timings.
  int computing = 0;
  std::uint64_t bytes = 0;     ///< All memory in use that is not this process's.
  bool hidden_job = false;     ///< True if only a job that the driver does not list can explain the memory in use.
  std::vector<unsigned> pids;  ///< The processes that were listed before this one had a context.
};

/// Summarises the other processes, before this process has created its context.
OtherProcesses others_before_start(const GpuProcesses& use);
/// Summarises the other processes, once this process, `pid`, has a context. In a container, the driver may hide other
/// jobs or list this one under another PID. Values that cannot be observed then come from `at_start`.
OtherProcesses others_after_start(unsigned pid, const GpuProcesses& use, const OtherProcesses& at_start);

}  // namespace gpuqual
