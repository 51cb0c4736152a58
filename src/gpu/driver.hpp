#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>

#include "results/machine.hpp"

// Queries the driver's own library, libcuda.so.1, which is loaded at run time, and explains why CUDA cannot start.
namespace gpuqual {

using Uuid = std::array<unsigned char, 16>;

/// The file that the loader takes for libcuda.so.1, without links. Empty if there is none.
std::filesystem::path driver_library_path();

/// The UUID of the first GPU that CUDA offers, once CUDA has started. For a MIG instance it is the instance's own,
/// which the runtime's device properties do not promise.
std::optional<Uuid> driver_uuid();

/// What is known when CUDA offers no GPU.
struct StartFailure {
  std::string status;        ///< Such as "cudaErrorNoDevice".
  bool gpu_present = false;  ///< By the kernel's word.
  int driver_cuda = 0;       ///< 13000 for CUDA 13.0, and 0 without a driver.
  int runtime_cuda = 0;
  std::optional<std::string> visible_devices;  ///< CUDA_VISIBLE_DEVICES
  std::string driver;  ///< "580.178.04". Empty if NVML cannot start, as when the kernel module has another version.
  std::string driver_library;  ///< The file that was loaded as libcuda.so.1.
};

/// "13.0" for 13000, and empty for 0.
std::string cuda_version_text(int version);

/// Sets the state, and the problem with the next step.
void explain(const StartFailure& failure, GpuInfo& info);

}  // namespace gpuqual
