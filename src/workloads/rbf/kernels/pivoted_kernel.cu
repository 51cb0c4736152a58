#include "gpu/cuda/launch.cuh"
#include "workloads/rbf/kernels/full_system.cuh"
#include "workloads/rbf/kernels/launchers.hpp"

namespace gpuqual::rbf {
namespace {

struct SharedArrays {
  double3 sites[max_neighbours + 1];
  double solution[max_neighbours + max_dimensions + 1];
  int pivot_row;
};

/// A block's Gaussian elimination, on a column-major matrix in global memory whose last column is the right-hand side.
class PivotedSolver {
 public:
  __device__ PivotedSolver(const Batch& batch, const PivotedPlan& plan, SharedArrays& shared)
      : batch_(batch),
        full_{batch.system, shared.sites},
        order_(batch.system.order()),
        matrix_(plan.matrices + std::size_t{blockIdx.x} * order_ * (order_ + 1)),
        success_(plan.success),
        shared_(shared) {}

  __device__ void solve_and_write(std::uint64_t point) {
    const Status status = solve(point);
    if (warp() == 0) {
      const bool accepted =
          status == success_ && (FullSystem::size_of(batch_.system, shared_.solution) <= trusted_size ||
                                 full_.has_small_residual(shared_.solution));
      write_solution(batch_, point, accepted ? shared_.solution : nullptr);
      if (lane() == 0) batch_.stencils.status[point] = accepted || status != success_ ? status : Status::singular;
    }
    __syncthreads();
  }

 private:
  __device__ double& at(int row, int column) const { return matrix_[column * order_ + row]; }

  // A zero pivot makes the solution infinite or NaN, which is then rejected.
  __device__ Status solve(std::uint64_t point) {
    if (!gather(point)) return Status::invalid;
    if (!assemble()) return Status::singular;
    for (int step = 0; step < order_; ++step) {
      bring_up_pivot(step);
      eliminate(step);
    }
    for (int step = order_ - 1; step >= 0; --step) {
      const double unknown = at(step, order_) / at(step, step);
      if (threadIdx.x == 0) shared_.solution[step] = unknown;
      for (int row = threadIdx.x; row < step; row += blockDim.x) at(row, order_) -= at(row, step) * unknown;
      __syncthreads();
    }
    return success_;
  }

  __device__ bool gather(std::uint64_t point) {
    bool finite = true;
    for (int site = threadIdx.x; site <= batch_.system.k; site += blockDim.x) {
      shared_.sites[site] = site_position(batch_, point, site);
      finite &= is_finite(shared_.sites[site]);
    }
    return __syncthreads_and(finite);
  }

  __device__ bool assemble() {
    bool distinct = true;
    for (int column = warp(); column <= order_; column += warps()) {
      for (int row = lane(); row < order_; row += warp_size) {
        const auto entry = full_.entry(row, column);
        at(row, column) = entry.value;
        distinct &= !entry.coincident;
      }
    }
    return __syncthreads_and(distinct);
  }

  __device__ void bring_up_pivot(int step) {
    if (warp() == 0) {
      double largest = 0;
      int best = step;
      for (int row = step + lane(); row < order_; row += warp_size) {
        if (fabs(at(row, step)) > largest) largest = fabs(at(best = row, step));
      }
      best = warp_min(largest == warp_max(largest) ? best : order_);
      if (lane() == 0) shared_.pivot_row = best;
    }
    __syncthreads();
    const int best = shared_.pivot_row;
    for (int column = step + threadIdx.x; column <= order_; column += blockDim.x) {
      const double above = at(step, column);
      at(step, column) = at(best, column);
      at(best, column) = above;
    }
    __syncthreads();
  }

  __device__ void eliminate(int step) {
    constexpr int in_flight = 4;  // The number of columns whose loads overlap.
    const int first = step + 1 + in_flight * warp();
    for (int row = step + 1 + lane(); row < order_; row += warp_size) {
      const double multiplier = at(row, step) / at(step, step);
      for (int column = first; column <= order_; column += in_flight * warps()) {
        double entries[in_flight];
#pragma unroll
        for (int next = 0; next < in_flight; ++next) {
          if (column + next <= order_) entries[next] = at(row, column + next) - multiplier * at(step, column + next);
        }
#pragma unroll
        for (int next = 0; next < in_flight; ++next) {
          if (column + next <= order_) at(row, column + next) = entries[next];
        }
      }
    }
    __syncthreads();
  }

  const Batch& batch_;
  FullSystem full_;
  int order_;
  double* matrix_;
  Status success_;
  SharedArrays& shared_;
};

__global__ void pivoted_kernel(const Batch batch, const PivotedPlan plan, std::uint64_t share) {
  __shared__ SharedArrays shared;
  PivotedSolver solver(batch, plan, shared);
  const auto end = min(batch.count, (blockIdx.x + 1) * share);
  const auto is_pending = [&](std::uint64_t point) { return point < end && batch.stencils.status[point] == pending; };
  for (auto first = blockIdx.x * share; first < end; first += blockDim.x) {
    if (!__syncthreads_or(is_pending(first + threadIdx.x))) continue;
    for (auto point = first; point < first + blockDim.x; ++point) {
      if (is_pending(point)) solver.solve_and_write(point);
    }
  }
}

}  // namespace

cudaError_t solve_pending(const Batch& batch, const PivotedPlan& plan, cudaStream_t stream) {
  const std::uint64_t share = blocks_covering(batch.count, plan.blocks);
  const unsigned threads = batch.system.order() <= small_pivoted_order ? 128 : 512;
  return launch(pivoted_kernel, blocks_covering(batch.count, share), threads, stream, batch, plan, share);
}

}  // namespace gpuqual::rbf
