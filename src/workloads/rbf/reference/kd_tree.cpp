#include "workloads/rbf/reference/kd_tree.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "util/parallel.hpp"
#include "workloads/common/reference/vectorised.hpp"

namespace gpuqual::rbf::testbed {
namespace {

constexpr auto leaf_size = KdTree::leaf_size;
constexpr double infinity = std::numeric_limits<double>::infinity();

using Box = KdTree::Box;
using Leaf = KdTree::Leaf;

struct Entry {
  Point at;
  std::int32_t index;
};

std::uint64_t leaves_for(std::uint64_t nodes) { return (nodes + leaf_size - 1) / leaf_size; }

/// The box around no entries is infinitely far from every point.
Box box_around(std::span<const Entry> entries) {
  Box box{.low = {infinity, infinity, infinity}, .high = {-infinity, -infinity, -infinity}};
  for (const auto& entry : entries) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::min(box.low[axis], entry.at[axis]);
      box.high[axis] = std::max(box.high[axis], entry.at[axis]);
    }
  }
  return box;
}

void split_longest_side(std::span<Entry> entries, const Box& box, std::size_t lower_count) {
  const Point sides{box.high[0] - box.low[0], box.high[1] - box.low[1], box.high[2] - box.low[2]};
  const auto axis = static_cast<std::size_t>(std::ranges::max_element(sides) - sides.begin());
  std::nth_element(entries.begin(), entries.subspan(lower_count).begin(), entries.end(),
                   [axis](const Entry& a, const Entry& b) { return a.at[axis] < b.at[axis]; });
}

void pack(std::span<const Entry> entries, Leaf& leaf) {
  for (std::size_t slot = 0; slot < leaf_size; ++slot) {
    const auto entry = slot < entries.size() ? entries[slot] : Entry{.at = {infinity, infinity, infinity}, .index = -1};
    leaf.x[slot] = entry.at[0];
    leaf.y[slot] = entry.at[1];
    leaf.z[slot] = entry.at[2];
    leaf.index[slot] = entry.index;
  }
}

/// Rounding is monotonic, so this never exceeds the rounded distance of a node in the box.
inline double squared_gap(const Box& box, const Point& point) {
  const auto gap = [&](std::size_t axis) {
    return std::min(std::max(point[axis], box.low[axis]), box.high[axis]) - point[axis];
  };
  return squared_length(gap(0), gap(1), gap(2));
}

inline double squared_distance(const Leaf& leaf, std::size_t slot, const Point& point) {
  return squared_length(leaf.x[slot] - point[0], leaf.y[slot] - point[1], leaf.z[slot] - point[2]);
}

GPUQUAL_VECTORISED std::uint64_t count_up_to(const Leaf& leaf, const Point& point, const Neighbour& last) {
  std::uint64_t count = 0;
  for (std::size_t slot = 0; slot < leaf_size; ++slot) {
    const double distance = squared_distance(leaf, slot, point);
    const auto nearer = static_cast<std::uint64_t>(distance < last.squared_distance);
    const auto tied = static_cast<std::uint64_t>(distance == last.squared_distance);
    count += nearer | (tied & static_cast<std::uint64_t>(leaf.index[slot] <= last.index));
  }
  return count;
}

/// Writes the leaf's nodes within the radius to `found`, which needs room for a whole leaf. Returns their number.
GPUQUAL_VECTORISED std::size_t collect(const Leaf& leaf, const Point& point, double squared_radius, Neighbour* found) {
  std::array<double, leaf_size> distances;
  for (std::size_t slot = 0; slot < leaf_size; ++slot) distances[slot] = squared_distance(leaf, slot, point);
  std::size_t count = 0;
  for (std::size_t slot = 0; slot < leaf_size; ++slot) {
    found[count] = {.squared_distance = distances[slot], .index = leaf.index[slot]};
    count += static_cast<std::size_t>(distances[slot] <= squared_radius);
  }
  return count;
}

}  // namespace

KdTree::KdTree(const PointCloud& nodes)
    : first_leaf_(std::bit_ceil(leaves_for(nodes.count))),
      boxes_(2 * first_leaf_),
      leaves_(allocate_host_block(leaves_for(nodes.count) * sizeof(Leaf))) {
  const auto block = allocate_host_block(nodes.count * sizeof(Entry));
  const std::span all(block_as<Entry>(block), nodes.count);
  parallel_for(nodes.count, [&](std::uint64_t begin, std::uint64_t end) {
    for (auto index = begin; index < end; ++index) all[index] = {nodes[index], static_cast<std::int32_t>(index)};
  });
  for (std::size_t cells = 1; cells <= first_leaf_; cells *= 2) {
    const auto capacity = first_leaf_ / cells * leaf_size;
    parallel_for(cells, 8 * capacity, [&](std::uint64_t begin, std::uint64_t end) {
      for (auto cell = begin; cell < end; ++cell) {
        const auto first = std::min(cell * capacity, all.size());
        const auto entries = all.subspan(first, std::min(capacity, all.size() - first));
        const auto& box = boxes_[cells + cell] = box_around(entries);
        if (cells < first_leaf_ && entries.size() > capacity / 2) split_longest_side(entries, box, capacity / 2);
        if (cells == first_leaf_ && !entries.empty()) pack(entries, block_as<Leaf>(leaves_)[cell]);
      }
    });
  }
}

std::uint64_t KdTree::bytes_for(std::uint64_t nodes) {
  return nodes * sizeof(Entry) + leaves_for(nodes) * (sizeof(Leaf) + 4 * sizeof(Box));
}

/// Visits the leaves within the radius, the nearer child first. `visit` may shrink the radius, which must be finite.
template <class Visit>
void KdTree::visit_within(const Point& point, const double& squared_radius, const Visit& visit) const {
  struct Cell {
    std::size_t number;
    double squared_gap;
  };
  std::array<Cell, 32> waiting;  // At most one cell waits for each level of the tree.
  waiting[0] = {.number = 1, .squared_gap = 0};
  for (std::size_t count = 1; count > 0;) {
    auto cell = waiting[--count];
    while (cell.squared_gap <= squared_radius && cell.number < first_leaf_) {
      const double lower = squared_gap(boxes_[2 * cell.number], point);
      const double upper = squared_gap(boxes_[2 * cell.number + 1], point);
      cell = {.number = 2 * cell.number + static_cast<std::size_t>(upper < lower),
              .squared_gap = std::min(lower, upper)};
      waiting[count] = {.number = cell.number ^ 1U, .squared_gap = std::max(lower, upper)};
      count += static_cast<std::size_t>(waiting[count].squared_gap <= squared_radius);
    }
    if (cell.squared_gap <= squared_radius) visit(block_as<Leaf>(leaves_)[cell.number - first_leaf_]);
  }
}

void KdTree::find(const Point& point, std::span<std::int32_t> row, std::vector<Neighbour>& scratch) const {
  const auto k = row.size();
  scratch.resize(2 * k + leaf_size);
  auto* found = scratch.data();
  std::size_t count = 0;
  double squared_radius = std::numeric_limits<double>::max();
  const auto keep_nearest = [&] {
    std::nth_element(found, found + k - 1, found + count);
    squared_radius = found[k - 1].squared_distance;
    count = k;
  };
  visit_within(point, squared_radius, [&](const Leaf& leaf) {
    count += collect(leaf, point, squared_radius, found + count);
    if (count >= 2 * k) keep_nearest();
  });
  if (count > k) keep_nearest();
  std::sort(found, found + k);
  std::transform(found, found + k, row.begin(), [](const Neighbour& neighbour) { return neighbour.index; });
}

std::uint64_t KdTree::rank(const Point& point, const Neighbour& last) const {
  std::uint64_t count = 0;
  visit_within(point, last.squared_distance, [&](const Leaf& leaf) { count += count_up_to(leaf, point, last); });
  return count;
}

void find_rows(const KdTree& tree, const std::function<Point(std::uint64_t)>& point_at, std::uint64_t count,
               std::size_t k, std::int32_t* rows) {
  parallel_for(count, 100 * k, [&, rows](std::uint64_t begin, std::uint64_t end) {
    std::vector<Neighbour> scratch;
    for (auto row = begin; row < end; ++row) tree.find(point_at(row), {rows + row * k, k}, scratch);
  });
}

}  // namespace gpuqual::rbf::testbed
