#include "gpu/cuda/launch.cuh"
#include "workloads/dense/cases/cuda/fill.hpp"

namespace gpuqual::dense {
namespace {

template <class T>
__global__ void matrices_kernel(Operand operand, T* array) {
  for (auto index = first_item(); index < operand.scalars(); index += item_stride()) {
    const auto line = index / operand.ld;
    operand.store<T>(line / operand.columns, index % operand.ld, line % operand.columns, array + index);
  }
}

__global__ void pivots_kernel(Operand operand, int* pivots) {
  for (auto index = first_item(); index < operand.batch * operand.rows; index += item_stride()) {
    pivots[index] = operand.pivot(index / operand.rows, index % operand.rows);
  }
}

__global__ void pointers_kernel(char* array, std::uint64_t member_bytes, std::uint64_t batch, void** pointers) {
  for (auto index = first_item(); index < batch; index += item_stride()) pointers[index] = array + index * member_bytes;
}

}  // namespace

cudaError_t fill_matrices(const Operand& operand, void* array, cudaStream_t stream) {
  return ElementTypes::with(operand.precision, [&]<class T>() {
    return launch(matrices_kernel<T>, blocks_for(operand.scalars()), threads_per_block, stream, operand,
                  static_cast<T*>(array));
  });
}

cudaError_t fill_pivots(const Operand& operand, int* pivots, cudaStream_t stream) {
  return launch(pivots_kernel, blocks_for(operand.batch * operand.rows), threads_per_block, stream, operand, pivots);
}

cudaError_t fill_pointers(const Operand& operand, void* array, void** pointers, cudaStream_t stream) {
  return launch(pointers_kernel, blocks_for(operand.batch), threads_per_block, stream, static_cast<char*>(array),
                operand.member_bytes(), operand.batch, pointers);
}

}  // namespace gpuqual::dense
