#include "gpu/launch.cuh"
#include "workloads/fft/fill.hpp"

namespace gpuqual::fft {
namespace {

template <class Real>
__global__ void fill_kernel(Input input, Real* array) {
  for (auto index = first_item(); index < input.scalars(); index += item_stride()) input.store<Real>(index, array);
}

}  // namespace

template <class Real>
cudaError_t fill_on_device(const Input& input, Real* array, cudaStream_t stream) {
  return launch(fill_kernel<Real>, blocks_for(input.scalars()), threads_a_block, stream, input, array);
}

template cudaError_t fill_on_device(const Input&, float*, cudaStream_t);
template cudaError_t fill_on_device(const Input&, double*, cudaStream_t);

}  // namespace gpuqual::fft
