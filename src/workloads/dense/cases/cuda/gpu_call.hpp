#pragma once

#include <string_view>
#include <vector>

#include "gpu/shared_library.hpp"
#include "gpuqual/cublas.hpp"
#include "gpuqual/cusolver.hpp"
#include "util/host_block.hpp"
#include "workloads/dense/reference/routine.hpp"

/// Gives a pointer to any function of the cuBLAS or cuSOLVER under test, with the type that its header declares. The
/// function is looked up once, and the library is not linked, since that would defeat `--toolkit`.
#define GPUQUAL_VENDOR(function) GPUQUAL_VENDOR_SYMBOL(function)
// The second step lets a name such as cublasSgemv expand to its symbol, cublasSgemv_v2.
#define GPUQUAL_VENDOR_SYMBOL(symbol)                                                        \
  [] {                                                                                       \
    static const auto found = gpuqual::dense::vendor_function<decltype(&(symbol))>(#symbol); \
    return found;                                                                            \
  }()

namespace gpuqual::dense {

/// The library under test whose name starts `symbol`.
const SharedLibrary& library_of(std::string_view symbol);

template <class Pointer>
Pointer vendor_function(const char* symbol) {
  Pointer pointer = nullptr;
  library_of(symbol).bind(pointer, symbol);
  return pointer;
}

/// The work areas of a routine that needs them. All calls of a plan share them.
struct WorkArea {
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  Block device;
  std::vector<std::byte> host;
};

/// The arguments for a call to the vendor's library. All addresses are on the device.
struct GpuCall : Addresses {
  cublasHandle_t cublas = nullptr;  ///< Only the handle of the routine's own library is set.
  cusolverDnHandle_t cusolver = nullptr;
  cusolverDnParams_t params = nullptr;
  int batch = 1;
  PerSlot<void*> pointer_arrays{};
  WorkArea* work = nullptr;

  /// The array of pointers to an operand's members, for `Batching::pointer_arrays`.
  template <class T>
  [[nodiscard]] T** pointers(Slot slot) const {
    return static_cast<T**>(pointer_arrays[slot]);
  }
};

inline cublasOperation_t cublas_operation(bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }
inline cublasFillMode_t cublas_fill_mode(bool upper) { return upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER; }

template <class T>
inline constexpr cudaDataType cuda_type = ElementTypes::pick<T>(CUDA_R_32F, CUDA_R_64F);

}  // namespace gpuqual::dense
