#include <cub/block/block_reduce.cuh>

#include "gpu/cuda/launch.cuh"
#include "workloads/fft/cases/cuda/pass_kernels.hpp"

namespace gpuqual::fft {
namespace {

/// This keeps each launch short enough for a display's watchdog, even on a GPU with slow FP64.
constexpr std::uint64_t elements_per_launch = std::uint64_t{1} << 25U;

template <class Pass>
__global__ void write_kernel(Pass pass, std::uint64_t begin, std::uint64_t end) {
  for (auto index = begin + first_item(); index < end; index += item_stride()) pass(index);
}

struct Merge {
  __device__ Findings operator()(Findings one, const Findings& other) const {
    one.merge(other);
    return one;
  }
};

template <class Pass>
__global__ void __launch_bounds__(threads_per_block)
    read_kernel(Pass pass, std::uint64_t begin, std::uint64_t end, Findings* parts) {
  Findings own;
  for (auto index = begin + first_item(); index < end; index += item_stride()) {
    pass(index, own);
    ++own.visited;
  }
  using Reduce = cub::BlockReduce<Findings, threads_per_block>;
  __shared__ typename Reduce::TempStorage storage;
  const auto block = Reduce(storage).Reduce(own, Merge{});
  if (threadIdx.x == 0) parts[blockIdx.x].merge(block);
}

template <class Pass, class Kernel, class... More>
cudaError_t in_launches(Kernel kernel, const Pass& pass, cudaStream_t stream, More... more) {
  const auto elements = pass.view.array.elements();
  auto status = cudaSuccess;
  for (std::uint64_t begin = 0; begin < elements && status == cudaSuccess; begin += elements_per_launch) {
    const auto end = std::min(elements, begin + elements_per_launch);
    const auto blocks = std::min(blocks_for(end - begin), findings_parts);
    status = launch(kernel, blocks, threads_per_block, stream, pass, begin, end, more...);
  }
  return status;
}

}  // namespace

cudaError_t enqueue(const Writing& pass, cudaStream_t stream) {
  return std::visit([&]<class Pass>(const Pass& one) { return in_launches(write_kernel<Pass>, one, stream); }, pass);
}

cudaError_t enqueue(const Reading& pass, Findings* parts, cudaStream_t stream) {
  return std::visit([&]<class Pass>(const Pass& one) { return in_launches(read_kernel<Pass>, one, stream, parts); },
                    pass);
}

}  // namespace gpuqual::fft
