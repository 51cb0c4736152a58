#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>

#include "results/machine.hpp"

// Queries the driver's own library, libcuda.so.1, which is loaded at run time, and explains why CUDA cannot start.
namespace gpuqual {

using Uuid = std::array<unsigned char, 16>;

/// The resolved path of the libcuda.so.1 that the dynamic loader finds, or an empty path if there is none.
std::filesystem::path driver_library_path();

/// The UUID of CUDA's first GPU. CUDA must be initialised. For a MIG instance this is the instance's own UUID, which
/// cudaDeviceProp does not guarantee.
std::optional<Uuid> driver_uuid();

/// The facts that are available when CUDA finds no GPU.
struct StartFailure {
  std::string status;        ///< The name of the CUDA error, such as "cudaErrorNoDevice".
  bool gpu_present = false;  ///< True if Linux sees an NVIDIA GPU.
  int driver_cuda = 0;       ///< The newest CUDA that the driver supports: 13000 for 13.0, or 0 without a driver.
  int runtime_cuda = 0;
  std::optional<std::string> visible_devices;  ///< The value of CUDA_VISIBLE_DEVICES, if it is set.
  /// The driver's version, such as "580.178.04". Empty if NVML cannot start, as when it does not match the kernel
  /// module.
  std::string driver;
  std::string driver_library;  ///< The file that was loaded as libcuda.so.1.
};

/// Converts 13000 to "13.0", and 0 to "".
std::string cuda_version_text(int version);

/// Sets `info.state`, and sets `info.problem` to the cause and what the user can do about it.
void explain(const StartFailure& failure, GpuInfo& info);

}  // namespace gpuqual
