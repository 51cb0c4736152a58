#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "gpuqual/rbf.hpp"

namespace gpuqual::rbf {

/// The number of children of a box, chosen so that one warp tests them all at once.
inline constexpr std::uint32_t fan_out = 32;
/// This many levels are enough for `max_nodes`.
inline constexpr int tree_levels = 6;

/// One layer of the tree. The bottom layer holds the nodes, as boxes of zero size.
struct Layer {
  std::uint32_t count = 0;
  double* low = nullptr;  ///< The lower bounds of the boxes: `count` values for each axis.
  double* high = nullptr;
  std::int32_t* least = nullptr;  ///< The lowest index of a node inside.
};

/// The nodes sorted along a Hilbert curve, with layers of bounding boxes above them. Box i holds `fan_out` entries of
/// the layer below, starting at `fan_out * i`. Unlike a uniform grid, it stays efficient for clustered nodes.
struct Tree {
  int dimensions = 0;
  int levels = 0;  ///< The number of layers of boxes. The top layer has at most `fan_out` entries.
  Layer nodes;
  Layer boxes[tree_levels];  // NOLINT(modernize-avoid-c-arrays): kernels read it
};

/// A box around most of the nodes.
struct Frame {
  double low[max_dimensions];   // NOLINT(modernize-avoid-c-arrays): kernels write it
  double high[max_dimensions];  // NOLINT(modernize-avoid-c-arrays)
};

/// Scratch memory for sorting the nodes. The keys may share the memory of the sorted coordinates.
struct SortSpace {
  std::uint64_t* keys = nullptr;  ///< Two for each node.
  std::int32_t* spare_indices = nullptr;
  Frame* frame = nullptr;
  std::byte* temporary = nullptr;
  std::size_t temporary_bytes = 0;
};

cudaError_t sort_temporary_bytes(std::uint32_t nodes, std::size_t& bytes);
cudaError_t build_tree(const double* nodes, const Tree& tree, const SortSpace& space, cudaStream_t stream);
cudaError_t search_tree(const Tree& tree, const double* points, std::uint64_t count, int k, std::int32_t* neighbours,
                        cudaStream_t stream);

}  // namespace gpuqual::rbf
