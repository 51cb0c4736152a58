#include "gpu/driver.hpp"

#include <fmt/format.h>

#include "gpu/shared_library.hpp"
#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

std::optional<SharedLibrary> driver_library() try { return SharedLibrary("libcuda.so.1"); } catch (const Error&) {
  return std::nullopt;
}

/// True if libcuda is not the one that was installed with the running driver, so that a reboot would change nothing.
bool has_foreign_library(const StartFailure& failure) {
  if (failure.driver_library.find("/compat") != std::string::npos) return true;
  return !failure.driver.empty() && !failure.driver_library.empty() &&
         !failure.driver_library.ends_with(".so." + failure.driver);
}

std::string use_own_library(const StartFailure& failure) {
  return fmt::format(
      "To use the driver's own libcuda.so.1, take {} out of LD_LIBRARY_PATH and ld.so.conf, or remove "
      "the cuda-compat package.",
      failure.driver_library.empty() ? "the compat directory" : "the directory of " + failure.driver_library);
}

std::string cause_of(const StartFailure& failure) {
  if (failure.driver_cuda == 0) {
    return "the driver's libcuda.so.1 cannot be loaded. Install the NVIDIA driver; in a container, pass the GPU in "
           "(docker run --gpus all, apptainer --nv).";
  }
  if (failure.status == "cudaErrorInsufficientDriver") {
    return fmt::format(
        "the driver is too old: it supports CUDA {} and gpuqual was built with CUDA {}. Upgrade the driver, or set "
        "CUDA_HOME to a toolkit of CUDA {}.x and run tools/run again.",
        cuda_version_text(failure.driver_cuda), cuda_version_text(failure.runtime_cuda), failure.driver_cuda / 1000);
  }
  if (failure.status == "cudaErrorCompatNotSupportedOnDevice") {
    return fmt::format(
        "libcuda is newer than the kernel module, and this GPU has no forward compatibility. {}",
        has_foreign_library(failure) ? use_own_library(failure) : "If the driver was just upgraded, reboot.");
  }
  if (failure.status == "cudaErrorSystemDriverMismatch") {
    if (has_foreign_library(failure)) return "libcuda does not match the kernel module. " + use_own_library(failure);
    return "the driver's library and its kernel module differ in version. Reboot, or reload the module.";
  }
  if (failure.status == "cudaErrorSystemNotReady") return "the system is not ready. Start nvidia-fabricmanager.";
  if (failure.status == "cudaErrorStubLibrary") {
    return "the libcuda.so.1 that was found is a stub. Take the toolkit's stubs directory out of LD_LIBRARY_PATH.";
  }
  if (failure.visible_devices) {
    return fmt::format("CUDA_VISIBLE_DEVICES is \"{}\". Unset it, or name a GPU that this job was given.",
                       *failure.visible_devices);
  }
  return "see what nvidia-smi and dmesg say. Under a scheduler, ask for a GPU (Slurm: --gpus=1).";
}

}  // namespace

std::filesystem::path driver_library_path() {
  const auto library = driver_library();
  std::error_code gone;
  return library ? std::filesystem::canonical(library->path(), gone) : "";
}

std::optional<Uuid> driver_uuid() {
  const auto library = driver_library();
  if (!library) return std::nullopt;
  const auto get_device = library->optional<int (*)(int*, int)>("cuDeviceGet");
  const auto get_uuid = library->optional<int (*)(Uuid*, int)>("cuDeviceGetUuid_v2");
  int device = 0;
  Uuid uuid{};
  if (get_device == nullptr || get_uuid == nullptr || get_device(&device, 0) != 0) return std::nullopt;
  return get_uuid(&uuid, device) == 0 ? std::optional(uuid) : std::nullopt;
}

std::string cuda_version_text(int version) {
  return version == 0 ? "" : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

void explain(const StartFailure& failure, GpuInfo& info) {
  info.state = failure.gpu_present ? GpuState::broken : GpuState::absent;
  info.problem =
      failure.gpu_present ? fmt::format("{}: {}", failure.status, cause_of(failure)) : "no NVIDIA GPU is present";
}

}  // namespace gpuqual
