#include "workloads/rbf/kernels/assembly.cuh"
#include "workloads/rbf/kernels/full_system.cuh"
#include "workloads/rbf/kernels/launchers.hpp"

namespace gpuqual::rbf {
namespace {

__global__ void assemble_full_kernel(const Batch whole, const Assembly assembly, const VendorArrays arrays) {
  const Batch batch = assembly.share_of(whole);
  const int points = static_cast<int>(batch.count);
  const int order = assembly.order;
  auto* sites = shared_memory<double3>();
  Assembly::for_each(points * assembly.sites, assembly.by_sites, [&](int index, int point, int site) {
    sites[index] = site_position(batch, point, site);
    if (site == 0) batch.stencils.status[point] = Status::solved;
  });
  __syncthreads();
  const auto entry = [&](int point, int row, int column) {
    const auto basis = FullSystem{batch.system, sites + point * assembly.sites}.entry(row, column);
    if (basis.coincident) batch.stencils.status[point] = pending;
    return basis.value;
  };
  double* matrices = arrays.matrices + assembly.first_point() * order * order;
  double* sides = arrays.sides + assembly.first_point() * order;
  assembly.for_each_entry(
      points, [&](int index, int point, int row, int column) { matrices[index] = entry(point, row, column); });
  Assembly::for_each(points * order, assembly.by_order,
                     [&](int index, int point, int row) { sides[index] = entry(point, row, order); });
}

__global__ void finish_lu_kernel(const Batch batch, const VendorArrays arrays) {
  const auto point = first_item() / warp_size;
  if (point >= batch.count) return;
  const double* solution = arrays.sides + point * batch.system.order();
  write_solution(batch, point, solution);
  const bool trusted = FullSystem::size_of(batch.system, solution) <= trusted_size && arrays.info[point] == 0 &&
                       isfinite(solution[batch.system.order() - 1]);
  if (!trusted && lane() == 0) batch.stencils.status[point] = pending;
}

// A product with an inverse is not backward stable, so it is accepted only with a small residual. A block is one warp.
__global__ void finish_inverse_kernel(const Batch batch, const VendorArrays arrays, const double* inverses) {
  const std::uint64_t point = blockIdx.x;
  const int order = batch.system.order();
  auto* solution = shared_memory<double>();
  auto* sites = reinterpret_cast<double3*>(solution + order);
  for (int site = lane(); site <= batch.system.k; site += warp_size) sites[site] = site_position(batch, point, site);
  const double* inverse = inverses + point * order * order;
  const double* side = arrays.sides + point * order;
  for (int row = lane(); row < order; row += warp_size) {
    double sum = 0;
    for (int column = 0; column < order; ++column) sum = fma(inverse[column * order + row], side[column], sum);
    solution[row] = sum;
  }
  __syncwarp();
  write_solution(batch, point, solution);
  const bool trusted = FullSystem{batch.system, sites}.has_small_residual(solution) && arrays.info[point] == 0;
  if (!trusted && lane() == 0) batch.stencils.status[point] = pending;
}

}  // namespace

cudaError_t assemble_full(const Batch& batch, const VendorArrays& arrays, cudaStream_t stream) {
  const Assembly assembly(batch.system.order(), batch.system.k + 1);
  return launch(assemble_full_kernel, assembly.grid(batch, sizeof(double3)), stream, batch, assembly, arrays);
}

cudaError_t finish_lu(const Batch& batch, const VendorArrays& arrays, cudaStream_t stream) {
  return launch(finish_lu_kernel, blocks_covering(batch.count, threads_per_block / warp_size), threads_per_block,
                stream, batch, arrays);
}

cudaError_t finish_inverse(const Batch& batch, const VendorArrays& arrays, const double* inverses,
                           cudaStream_t stream) {
  const Grid grid{.blocks = blocks_covering(batch.count, 1),
                  .threads = warp_size,
                  .shared_bytes = batch.system.order() * sizeof(double) + (batch.system.k + 1) * sizeof(double3)};
  return launch(finish_inverse_kernel, grid, stream, batch, arrays, inverses);
}

}  // namespace gpuqual::rbf
