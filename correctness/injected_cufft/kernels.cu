#include "correctness/injected_cufft/kernels.hpp"
#include "gpu/cuda/launch.cuh"

namespace gpuqual::injected {
namespace {

// These are static variables so that memory tracing does not count them.
__device__ std::int64_t stamp_ns;
__device__ std::int64_t stamped_ns;

template <class Real>
__global__ void corrupt_kernel(Real* scalar) {
  *scalar += 1 + fabs(*scalar);
}

// The GPU is little-endian.
__global__ void flip_kernel(unsigned* low_word) { *low_word ^= 1U; }

template <class Real>
__global__ void round_kernel(Real* array, Rows rows, int bits) {
  for (auto index = first_item(); index < rows.scalars(); index += item_stride()) {
    Real& value = array[rows.offset(index)];
    int exponent = 0;
    const Real fraction = frexp(value, &exponent);
    value = ldexp(rint(ldexp(fraction, bits)), exponent - bits);
  }
}

__device__ std::int64_t now_ns() {
  std::int64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time) : : "memory");
  return time;
}

__device__ void spin_until(std::int64_t time_ns) {
  while (now_ns() < time_ns) {
  }
}

__global__ void hold_kernel(std::int64_t duration_ns) { spin_until(now_ns() + duration_ns); }

__global__ void stamp_kernel() { stamp_ns = now_ns(); }

__global__ void linger_kernel(float share, std::int64_t offset_ns) {
  // The clock is read first, so that the wait includes fetching the stamp, which a large transform evicts from the L2.
  const auto start_ns = now_ns();
  const auto elapsed_ns = start_ns - stamp_ns;
  stamped_ns = elapsed_ns;
  spin_until(start_ns + offset_ns + static_cast<std::int64_t>(share * static_cast<float>(elapsed_ns)));
}

}  // namespace

template <class Real>
cudaError_t corrupt_scalar(Real* scalar, cudaStream_t stream) {
  return launch(corrupt_kernel<Real>, 1, 1, stream, scalar);
}

template <class Real>
cudaError_t flip_last_bit(Real* scalar, cudaStream_t stream) {
  return launch(flip_kernel, 1, 1, stream, reinterpret_cast<unsigned*>(scalar));
}

template <class Real>
cudaError_t round_to_bits(Real* array, const Rows& rows, int bits, cudaStream_t stream) {
  return launch(round_kernel<Real>, blocks_for(rows.scalars()), threads_per_block, stream, array, rows, bits);
}

template cudaError_t corrupt_scalar(float*, cudaStream_t);
template cudaError_t corrupt_scalar(double*, cudaStream_t);
template cudaError_t flip_last_bit(float*, cudaStream_t);
template cudaError_t flip_last_bit(double*, cudaStream_t);
template cudaError_t round_to_bits(float*, const Rows&, int, cudaStream_t);
template cudaError_t round_to_bits(double*, const Rows&, int, cudaStream_t);

cudaError_t hold_stream(std::int64_t duration_ns, cudaStream_t stream) {
  return launch(hold_kernel, 1, 1, stream, duration_ns);
}

cudaError_t stamp_time(cudaStream_t stream) { return launch(stamp_kernel, 1, 1, stream); }

cudaError_t linger(float share, std::int64_t offset_ns, cudaStream_t stream) {
  return launch(linger_kernel, 1, 1, stream, share, offset_ns);
}

cudaError_t read_stamped_ns(std::int64_t& elapsed_ns) {
  return cudaMemcpyFromSymbol(&elapsed_ns, stamped_ns, sizeof elapsed_ns);
}

}  // namespace gpuqual::injected
