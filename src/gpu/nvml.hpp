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

// What the driver's management library knows. It is loaded at run time, and whatever it cannot say stays empty.
namespace gpuqual {

std::string nvml_driver_version();
/// In the order of `nvidia-smi -L`, with its instances in place of a GPU that is in MIG mode.
std::vector<VisibleGpu> nvml_gpus();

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

}  // namespace gpuqual
