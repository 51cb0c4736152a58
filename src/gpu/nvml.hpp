#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gpu/gpu_processes.hpp"
#include "results/machine.hpp"
#include "results/protocol.hpp"
#include "results/results.hpp"

// Queries NVML, the driver's management library, which is loaded at run time. Values that it cannot report stay empty.
namespace gpuqual {

std::string nvml_driver_version();
/// On Grace Hopper and the like, the GPU's memory is a NUMA node of the host.
enum class MemoryManager : std::uint8_t { driver, linux_kernel };

class NvmlGpu {
 public:
  /// `uuid` has no prefix. It tells the slices of a partitioned GPU apart.
  NvmlGpu(const std::string& pci_bus_id, const std::string& uuid, MemoryManager memory_manager);

  void describe(GpuInfo& info) const;
  [[nodiscard]] GpuProcesses use() const;
  /// Clocks, temperature and throttling.
  [[nodiscard]] Conditions conditions() const;

 private:
  /// Fills in how much each listed process has computed lately, and how many others have.
  void add_activity(GpuProcesses& use) const;

  MemoryManager memory_manager_;
  std::chrono::system_clock::time_point opened_ = std::chrono::system_clock::now();
  void* board_ = nullptr;
  void* instance_ = nullptr;  // the board, or its slice
};

/// Those that CUDA_VISIBLE_DEVICES names or, if it is unset, all that the driver lets this job use. It does not ask
/// CUDA, which leaves out a GPU that is lost and all but one MIG instance.
std::vector<VisibleGpu> visible_gpus();

}  // namespace gpuqual
