#include "workloads/rbf/kernels/assembly.cuh"
#include "workloads/rbf/kernels/launchers.hpp"
#include "workloads/rbf/kernels/reduced_system.cuh"

namespace gpuqual::rbf {
namespace {

/// Each point has k sites: one for each row of S, and then the point itself.
__global__ void assemble_reduced_kernel(const Batch whole, const Assembly assembly, const VendorArrays arrays) {
  const Batch batch = assembly.share_of(whole);
  const auto& system = batch.system;
  const int points = static_cast<int>(batch.count);
  const int order = assembly.order;
  auto* sites = shared_memory<Site>();
  for (int point = threadIdx.x; point < points; point += blockDim.x) batch.stencils.status[point] = Status::solved;
  __syncthreads();
  Assembly::for_each(points * system.k, assembly.by_sites, [&](int index, int point, int row) {
    const auto origin = neighbour_position(batch, point, 0);
    bool suspect = false;
    sites[index] = row < order ? node_site(batch, point, row, origin, suspect) : point_site(batch, point, origin);
    if (suspect) batch.stencils.status[point] = pending;
  });
  __syncthreads();
  double* matrices = arrays.matrices + assembly.first_point() * order * order;
  assembly.for_each_entry(points, [&](int index, int point, int row, int column) {
    if (row < column) return;
    const Site* own = sites + point * system.k;
    const auto entry = reduced_entry(system, own[row], own[column]);
    if (entry.coincident && row != column) batch.stencils.status[point] = pending;
    matrices[index] = row == column ? reduced_diagonal(system, own[row]) : entry.value;
  });
  Assembly::for_each(points * order, assembly.by_order, [&](int /*index*/, int point, int row) {
    const Site* own = sites + point * system.k;
    double* sides = arrays.sides + (assembly.first_point() + point) * (system.border() + 1) * order + row;
    for (int side = 0; side < system.border(); ++side) sides[side * order] = border_entry(system, own[row], side);
    sides[system.border() * order] = reduced_entry(system, own[row], own[order]).value;
  });
}

/// Gives a warp access to inv(S) times the right-hand sides of one point.
struct Solved {
  const Batch& batch;
  std::uint64_t point;
  double3 origin;
  const double* sides;

  __device__ Site site(int row) const {
    bool already_noted = false;
    return node_site(batch, point, row, origin, already_noted);
  }

  /// Side `max_dimensions` is the system's own right-hand side. Sides between the border and that one read as zero.
  __device__ double at(int row, int side) const {
    const int border = batch.system.border();
    if (side >= border && side < max_dimensions) return 0;
    return sides[min(side, border) * batch.system.definite() + row];
  }

  __device__ BorderSystem<max_dimensions> border_system() const {
    BorderSystem<max_dimensions> border;
    for (int row = lane(); row < batch.system.definite(); row += warp_size) {
      const Site own = site(row);
      for (int left = 0; left < max_dimensions; ++left) {
        for (int right = 0; right <= max_dimensions; ++right) {
          border.entries[left][right] += border_entry(batch.system, own, left) * at(row, right);
        }
      }
    }
    for (int left = 0; left < max_dimensions; ++left) {
      if (left >= batch.system.border()) continue;
      for (auto& entry : border.entries[left]) entry = warp_sum(entry);
    }
    return border;
  }
};

__global__ void finish_cholesky_kernel(const Batch batch, const VendorArrays arrays) {
  // Each right-hand side is solved stably, but their combination loses accuracy if its terms cancel.
  constexpr double most_cancellation = 16;
  const auto point = first_item() / warp_size;
  if (point >= batch.count) return;
  const auto& system = batch.system;
  const Solved solved{batch, point, neighbour_position(batch, point, 0),
                      arrays.sides + point * (system.border() + 1) * system.definite()};
  const Site at = point_site(batch, point, solved.origin);
  double y[max_dimensions];
  bool suspect = !solved.border_system().solve(system, at, y);
  RowWriter writer{batch, point};
  double magnitude = 0;
  for (int row = lane(); row < system.definite(); row += warp_size) {
    double v = solved.at(row, max_dimensions);
    for (int side = 0; side < max_dimensions; ++side) {
      v -= solved.at(row, side) * y[side];
      magnitude += fabs(solved.at(row, side) * y[side]);
    }
    writer.add(row, v, solved.site(row).g);
  }
  writer.sum_over<warp_size>();
  suspect |= warp_sum(magnitude) > most_cancellation * (1 + writer.size + fabs(y[0]) + fabs(y[1]) + fabs(y[2]));
  if (lane() != 0) return;
  suspect |= batch.stencils.status[point] == pending || (system.definite() > 0 && arrays.info[point] != 0);
  if (suspect) writer.mark_untrusted();
  writer.conclude(at, y);
}

}  // namespace

cudaError_t assemble_reduced(const Batch& batch, const VendorArrays& arrays, cudaStream_t stream) {
  const Assembly assembly(batch.system.definite(), batch.system.k);
  return launch(assemble_reduced_kernel, assembly.grid(batch, sizeof(Site)), stream, batch, assembly, arrays);
}

cudaError_t finish_cholesky(const Batch& batch, const VendorArrays& arrays, cudaStream_t stream) {
  return launch(finish_cholesky_kernel, blocks_covering(batch.count, threads_per_block / warp_size), threads_per_block,
                stream, batch, arrays);
}

}  // namespace gpuqual::rbf
