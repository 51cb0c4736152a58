#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace gpuqual {

/// Who is on a GPU, as far as the driver lets this process see.
struct GpuProcesses {
  enum class Kind : std::uint8_t {
    compute,
    graphics,    ///< It has a graphics context as well, which nvidia-smi shows as C+G.
    mps_client,  ///< The driver credits its work to the MPS server.
    mps_server,
  };

  struct Process {
    unsigned pid = 0;
    std::optional<std::uint64_t> bytes;
    Kind kind = Kind::compute;
    std::optional<unsigned> sm_percent;  ///< Its recent use of the multiprocessors, if the driver can tell.
  };

  std::vector<Process> compute;   ///< The processes that have a CUDA context.
  bool draws = false;             ///< The GPU drives a display or runs a graphics program.
  bool holds_page_cache = false;  ///< Linux manages the GPU's memory, so memory in use need not be a process's.
  std::uint64_t used_bytes = 0;
  /// With `holds_page_cache`, how many processes that are not listed have run kernels lately, apart from this one.
  int unlisted_computing = 0;
};

/// The other processes on a GPU.
struct Others {
  int jobs = 0;             ///< Those that may need more memory, even if idle. A desktop or the MPS server is no job.
  int computing = 0;        ///< Those that run kernels, or of which the driver cannot tell. Only they disturb timings.
  std::uint64_t bytes = 0;  ///< All memory in use that is not this process's.
  bool hidden_job = false;  ///< Memory is in use that only a job which the driver does not list can explain.
  std::vector<unsigned> pids;  ///< Those that were listed before this process had a context.
};

/// Others on a GPU where this process has no context yet.
Others others_before_start(const GpuProcesses& use);
/// Others on a GPU where process `pid` has a context. In a container, the driver may hide other jobs or list this one
/// under another number, so `at_start` has to stand in for what cannot be seen.
Others others_beside(unsigned pid, const GpuProcesses& use, const Others& at_start);

}  // namespace gpuqual
