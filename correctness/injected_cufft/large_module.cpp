#include <cuda.h>
#include <fmt/format.h>

#include <mutex>

#include "correctness/injected_cufft/kernels.hpp"
#include "gpu/shared_library.hpp"
#include "gpuqual/errors.hpp"

namespace gpuqual::injected {
namespace {

// The module is PTX, since a __device__ array in kernels.cu would be loaded with the kernels of the other faults.
constexpr const char* module_text = R"(
.version 7.0
.target sm_52
.address_size 64
.visible .global .align 8 .b8 table[805306368];
.visible .entry touch_table() {
  st.global.u8 [table], 1;
  ret;
}
)";

void require(CUresult status) {
  if (status == CUDA_SUCCESS) return;
  throw Error(fmt::format("loading the stand-in's large module gave driver error {}", static_cast<int>(status)));
}

void load_module() {
  const SharedLibrary driver("libcuda.so.1");
  decltype(&cuModuleLoadData) load_data = nullptr;
  decltype(&cuModuleGetGlobal) get_global = nullptr;
  driver.bind(load_data, "cuModuleLoadData");
  driver.bind(get_global, "cuModuleGetGlobal_v2");
  CUmodule loaded = nullptr;
  require(load_data(&loaded, module_text));
  // With lazy loading, the driver may put off the data until it is asked for.
  CUdeviceptr address = 0;
  require(get_global(&address, nullptr, loaded, "table"));
}

}  // namespace

void load_large_module() {
  static std::once_flag once;
  std::call_once(once, load_module);
}

}  // namespace gpuqual::injected
