#include "gpuqual/cuda.hpp"

#include "gpu/call_failure.hpp"

namespace gpuqual {

void check(cudaError_t status, std::string_view doing, std::source_location where) {
  if (status == cudaSuccess) return;
  throw_call_failure(doing, fmt::format("{}, {}", cudaGetErrorName(status), cudaGetErrorString(status)), where);
}

}  // namespace gpuqual
