#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "util/host_block.hpp"
#include "workloads/rbf/reference/point.hpp"

namespace gpuqual::rbf::testbed {

/// Neighbours are ordered as gpuqual/rbf.hpp specifies: by distance, and then by index.
struct Neighbour {
  double squared_distance = 0;
  std::int32_t index = 0;

  friend bool operator<(const Neighbour& a, const Neighbour& b) {
    return a.squared_distance < b.squared_distance || (a.squared_distance == b.squared_distance && a.index < b.index);
  }
};

/// An exact nearest-neighbour search among finite nodes, on the CPU. It is built in parallel. Queries are thread-safe.
class KdTree {
 public:
  explicit KdTree(const PointCloud& nodes);

  /// Fills `row` with the nearest nodes, in order. The tree must have that many. `scratch` is reused between calls.
  void find(const Point& point, std::span<std::int32_t> row, std::vector<Neighbour>& scratch) const;
  /// Counts the nodes that are ordered no later than `last`. This checks a row at a fraction of the cost of a search.
  [[nodiscard]] std::uint64_t rank(const Point& point, const Neighbour& last) const;

  /// The most host memory that building the tree takes.
  static std::uint64_t bytes_for(std::uint64_t nodes);

  struct Box {
    Point low;
    Point high;
  };
  static constexpr std::size_t leaf_size = 32;
  /// Every leaf but the last is full. The unused slots of the last hold nodes at infinity.
  struct Leaf {
    std::array<double, leaf_size> x, y, z;
    std::array<std::int32_t, leaf_size> index;
  };

 private:
  template <class Visit>
  void visit_within(const Point& point, const double& squared_radius, const Visit& visit) const;

  std::size_t first_leaf_;
  std::vector<Box> boxes_;  // The root is box 1, and the children of box i are 2i and 2i + 1.
  Block leaves_;
};

/// Writes the `k` nearest nodes of each of `count` points, on all cores. `point_at` returns the point for a row.
void find_rows(const KdTree& tree, const std::function<Point(std::uint64_t)>& point_at, std::uint64_t count,
               std::size_t k, std::int32_t* rows);

}  // namespace gpuqual::rbf::testbed
