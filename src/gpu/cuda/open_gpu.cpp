#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "gpu/cuda/cuda_device.hpp"
#include "gpu/driver.hpp"
#include "gpu/start_failure.hpp"
#include "gpu/vendor_library.hpp"
#include "gpuqual/cublas.hpp"
#include "gpuqual/cuda.hpp"
#include "gpuqual/cufft.hpp"
#include "gpuqual/cusolver.hpp"
#include "util/host.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// False, with the state and the problem set, if CUDA offers no GPU.
bool start_cuda(GpuInfo& info) {
  StartFailure failure{.runtime_cuda = CUDART_VERSION};
  cudaDriverGetVersion(&failure.driver_cuda);
  info.driver = nvml_driver_version();
  info.driver_cuda = cuda_version_text(failure.driver_cuda);
  info.runtime = cuda_version_text(failure.runtime_cuda);
  int count = 0;
  const auto status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return true;
  failure.status = cudaGetErrorName(status);
  failure.driver = info.driver;
  failure.driver_library = driver_library_path();
  failure.gpu_present = nvidia_gpu_present();
  if (const char* visible = std::getenv(visible_gpus_variable)) failure.visible_devices = visible;
  explain(failure, info);
  return false;
}

std::string uuid_text(const Uuid& uuid) {
  std::string text;
  for (std::size_t index = 0; index < uuid.size(); ++index) {
    if (index == 4 || index == 6 || index == 8 || index == 10) text += '-';
    text += fmt::format("{:02x}", uuid.at(index));
  }
  return text;
}

std::string compute_mode() {
  int mode = 0;
  check(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, 0), "reading the compute mode");
  if (mode == cudaComputeModeDefault) return "default";
  return mode == cudaComputeModeProhibited ? "prohibited" : "exclusive";
}

/// Makes no context.
NvmlGpu describe_gpu(GpuInfo& info) {
  cudaDeviceProp gpu{};
  check(cudaGetDeviceProperties(&gpu, 0), "reading the GPU's properties");
  info.name = gpu.name;
  info.uuid = uuid_text(driver_uuid().value_or(std::bit_cast<Uuid>(gpu.uuid)));
  info.compute_capability = fmt::format("{}.{}", gpu.major, gpu.minor);
  info.compute_mode = compute_mode();
  info.memory_bytes = gpu.totalGlobalMem;
  info.l2_bytes = gpu.l2CacheSize;
  info.multiprocessors = gpu.multiProcessorCount;
  info.ecc = gpu.ECCEnabled != 0;
  const NvmlGpu managed(
      fmt::format("{:08x}:{:02x}:{:02x}.0", gpu.pciDomainID, gpu.pciBusID, gpu.pciDeviceID), info.uuid,
      gpu.pageableMemoryAccessUsesHostPageTables != 0 ? MemoryManager::linux_kernel : MemoryManager::driver);
  managed.describe(info);
  return managed;
}

/// For a process that has allocated nothing yet.
std::uint64_t context_bytes(const Others& others) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "starting CUDA on the GPU");
  return total - std::min<std::uint64_t>(total, free + others.bytes);
}

void explain_context_failure(const Error& error, const Others& others, GpuInfo& info) {
  const auto status = cudaGetLastError();
  const bool taken = status == cudaErrorDevicesUnavailable && info.compute_mode == "exclusive";
  const bool full = status == cudaErrorMemoryAllocation && others.jobs > 0;
  info.state = taken || full ? GpuState::busy : GpuState::broken;
  info.problem = error.what();
  if (taken) info.problem = "the GPU is in exclusive mode, and another process has it";
  if (full) info.problem = fmt::format("other jobs hold {} of the GPU, too much to start", format_bytes(others.bytes));
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
    info.problem = fmt::format(
        "this build has code for the architectures {} and the GPU has compute capability {}. "
        "Build again on this machine, or set CUDAARCHS.",
        build_info().cuda_architectures, info.compute_capability);
  }
}

/// True if the user chose a place that has the library, or one that loading will refuse.
bool is_supplied(std::string_view name, int build_major) {
  try {
    const auto file = library_search().find(name, build_major);
    return file && file->source < LibrarySource::build;
  } catch (const UsageError&) {
    return true;
  }
}

}  // namespace

Gpu open_gpu() {
  Gpu gpu;
  if (!start_cuda(gpu.info)) return gpu;
  Others others;
  try {
    const auto nvml = describe_gpu(gpu.info);
    others = others_before_start(nvml.use());
    gpu.info.other_processes = others.jobs;
    check(cudaSetDevice(0), "starting CUDA on the GPU");
    gpu.info.context_bytes = context_bytes(others);
    gpu.device = make_cuda_device(nvml, others, gpu.info.l2_bytes.value_or(0));
    gpu.info.lists_processes = !nvml.use().compute.empty();  // this process is one
    gpu.info.state = GpuState::ready;
  } catch (const Error& error) {
    explain_context_failure(error, others, gpu.info);
  }
  return gpu;
}

std::vector<std::string> load_vendor_libraries() {
  std::vector<std::string> problems;
  const auto load = [&](std::string_view title, const auto& table, bool expected) {
    try {
      table();
    } catch (const Error& error) {
      if (expected) problems.push_back(fmt::format("{} cannot be loaded: {}", title, error.what()));
    }
  };
  load("cuFFT", cufft, true);
  // A machine that only transforms may lack these two. A case that needs one says so in its error.
  const bool has_cublas = is_supplied("cublas", CUBLAS_VER_MAJOR);
  const bool has_cusolver = is_supplied("cusolver", CUSOLVER_VER_MAJOR);
  load("cuBLAS", cublas, has_cublas);
  // The default cuSOLVER could bring in a second cuBLAS, which would go on record beside the one under test.
  if (has_cusolver || !has_cublas) load("cuSOLVER", cusolver, has_cusolver);
  return problems;
}

}  // namespace gpuqual
