#include "gpu/cuda/launch.cuh"
#include "workloads/rbf/kernels/nearest_list.cuh"
#include "workloads/rbf/kernels/position.cuh"
#include "workloads/rbf/kernels/tree.hpp"

namespace gpuqual::rbf {
namespace {

constexpr int points_per_block = 4;

/// A warp's depth-first walk for one point, nearest box first.
template <int Dimensions>
struct Walk {
  const Tree& tree;
  double3 point;
  NearestList& nearest;

  // Boxes and nodes go through the same roundings, so no node is nearer than its box and pruning is exact.
  template <bool IsBox>
  __device__ Candidate measure(const Layer& layer, std::uint32_t entry) const {
    if (entry >= layer.count) return no_candidate();
    double distance = 0;
#pragma unroll
    for (int axis = 0; axis < Dimensions; ++axis) {
      const auto at = std::size_t{layer.count} * axis + entry;
      double gap = __ldg(layer.low + at) - along(point, axis);
      if (IsBox && gap < 0) {
        gap = along(point, axis) - __ldg(layer.high + at);
        if (gap < 0) gap = 0;
      }
      distance = __dadd_rn(distance, __dmul_rn(gap, gap));
    }
    return {distance, __ldg(layer.least + entry)};
  }

  /// Returns the key that orders visits, nearer boxes first. Among boxes that contain the point the tightest is first:
  /// a wide one is often a stretch of the curve that passes around the point, and starting there doubles the work.
  __device__ int visit_key(const Layer& boxes, std::uint32_t entry, double distance) const {
    const bool holds_point = distance == 0;
    if (holds_point) {
#pragma unroll
      for (int axis = 0; axis < Dimensions; ++axis) {
        const auto at = std::size_t{boxes.count} * axis + entry;
        const double reach =
            fmax(along(point, axis) - __ldg(boxes.low + at), __ldg(boxes.high + at) - along(point, axis));
        distance += reach * reach;
      }
    }
    // The leading bits of the distance are enough to order by, and the low bits hold the lane.
    return (holds_point ? INT_MIN : 0) + __double2hiint(distance) / warp_size * warp_size + lane();
  }

  /// Visits the children of `parent`, which are in the layer `Height` above the nodes.
  template <int Height>
  __device__ void visit(std::uint32_t parent) {
    const std::uint32_t first = parent * fan_out;
    if constexpr (Height == 0) {
      nearest.offer(measure<false>(tree.nodes, first + lane()));
    } else {
      // Above the tree's top there is one box, around everything.
      auto box = lane() == 0 ? Candidate{0, 0} : no_candidate();
      int key = lane();
      if (Height <= tree.levels) {
        box = measure<true>(tree.boxes[Height - 1], first + lane());
        key = visit_key(tree.boxes[Height - 1], first + lane(), box.distance);
      }
      while (true) {
        const int chosen = warp_min(nearest.would_take(box) ? key : INT_MAX);
        if (chosen == INT_MAX) return;
        if (chosen == key) box = no_candidate();
        visit<Height - 1>(first + static_cast<unsigned>(chosen) % warp_size);
      }
    }
  }
};

template <int Dimensions>
__global__ void __launch_bounds__(points_per_block* warp_size)
    search_kernel(const Tree tree, const double* points, std::uint64_t count, int k, std::int32_t* neighbours) {
  const auto point = std::uint64_t{blockIdx.x} * points_per_block + warp();
  if (point >= count) return;
  auto* distances = shared_memory<double>();
  auto* indices = reinterpret_cast<std::int32_t*>(distances + points_per_block * k);
  NearestList nearest(distances + warp() * k, indices + warp() * k, k);
  const auto position = load_position(points, point, Dimensions);
  if (is_finite(position)) Walk<Dimensions>{tree, position, nearest}.template visit<tree_levels>(0);
  nearest.write_to(neighbours + point * k);
}

}  // namespace

cudaError_t search_tree(const Tree& tree, const double* points, std::uint64_t count, int k, std::int32_t* neighbours,
                        cudaStream_t stream) {
  const decltype(&search_kernel<1>) kernels[] = {search_kernel<1>, search_kernel<2>, search_kernel<3>};
  const Grid grid{.blocks = blocks_covering(count, points_per_block),
                  .threads = points_per_block * warp_size,
                  .shared_bytes = (sizeof(double) + sizeof(std::int32_t)) * points_per_block * k};
  return launch(kernels[tree.dimensions - 1], grid, stream, tree, points, count, k, neighbours);
}

}  // namespace gpuqual::rbf
