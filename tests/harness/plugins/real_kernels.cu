#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "gpuqual/workload_builder.hpp"

namespace {

/// Rounds correctly, so the error is at most half a unit in the last place, and far above a tenth for some element.
template <class T>
__host__ __device__ T third(T value) {
  return static_cast<T>(static_cast<double>(static_cast<float>(value)) / 3);
}
__host__ __device__ float2 third(float2 value) { return {value.x / 3, value.y / 3}; }
__host__ __device__ double2 third(double2 value) { return {value.x / 3, value.y / 3}; }

template <class T>
long double exact_third(T value) {
  return static_cast<float>(value) / 3.0L;
}
std::complex<long double> exact_third(float2 value) { return {value.x / 3.0L, value.y / 3.0L}; }
std::complex<long double> exact_third(double2 value) { return {value.x / 3.0L, value.y / 3.0L}; }

template <class T>
__global__ void third_kernel(const T* in, T* out, std::size_t n) {
  const auto i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = third(in[i]);
}

template <class T>
void declare_third(gpuqual::WorkloadBuilder& w) {
  const auto [rows, columns] = w.shape<2>();
  const auto n = rows * columns;
  const auto block = static_cast<unsigned>(w.id().count("block", 256));
  const auto blocks = static_cast<unsigned>((n + block - 1) / block);
  const auto in = w.input<T>(n);
  const auto out = w.output<T>(n);
  w.launch([=](cudaStream_t stream) { third_kernel<<<blocks, block, 0, stream>>>(in.data(), out.data(), n); });
  w.cpu([=] {
    for (std::size_t i = 0; i < n; ++i) out.data()[i] = third(in.data()[i]);
  });
  w.expect(out, gpuqual::ulps(w.id().decimal("ulps", 0.75)), [=](std::size_t i) { return exact_third(in.at(i)); });
}

}  // namespace

GPUQUAL_WORKLOAD("test.f16", w) { declare_third<__half>(w); }
GPUQUAL_WORKLOAD("test.bf16", w) { declare_third<__nv_bfloat16>(w); }
GPUQUAL_WORKLOAD("test.c64", w) { declare_third<float2>(w); }
GPUQUAL_WORKLOAD("test.c128", w) { declare_third<double2>(w); }
