#include "workloads/rbf/reference/inputs.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace gpuqual::rbf::testbed {
namespace {

constexpr double jitter = 0.25;
/// Prime, so that twins do not line up in the lattice.
constexpr std::uint64_t twin_period = 61;
/// Each node or point draws one word an axis, and one for its cluster.
constexpr std::uint64_t words = 4;

/// Clamping would pile coordinates up on the faces.
double reflect_into_cube(double x) { return x > 1 ? 2 - x : std::abs(x); }

}  // namespace

std::uint64_t Geometry::nodes() const {
  return std::accumulate(sides.begin(), sides.end(), std::uint64_t{1}, std::multiplies{});
}

Inputs::Inputs(const Geometry& geometry, Seed seed)
    : geometry_(geometry),
      nodes_(geometry.nodes()),
      nodes_a_point_(static_cast<double>(nodes_) / static_cast<double>(geometry.points)),
      node_seed_(random_bits(seed, 0)),
      point_seed_(random_bits(seed, 1)),
      site_seed_(random_bits(seed, 2)),
      centre_seed_(random_bits(seed, 3)) {}

Point Inputs::node(std::uint64_t index) const {
  if (geometry_.layout == Layout::random) return uniform(node_seed_, index);
  if (geometry_.layout == Layout::clustered) return in_cluster(node_seed_, index);
  if (geometry_.layout == Layout::twins && index % twin_period == 1) return twin(index);
  return near_lattice(index, geometry_.layout == Layout::regular ? 0 : jitter, node_seed_, index);
}

Point Inputs::point(std::uint64_t index) const {
  if (geometry_.at_nodes) return node(site_of_point(index));
  if (geometry_.layout == Layout::random) return uniform(point_seed_, index);
  if (geometry_.layout == Layout::clustered) {
    // A point between the clusters is the hardest to search from, and its weights extrapolate.
    return index % 7 == 6 ? uniform(point_seed_, index) : in_cluster(point_seed_, index);
  }
  return near_lattice(site_of_point(index), 0.5, point_seed_, index);
}

/// Within `reach` spacings of a site of the lattice, along each axis.
Point Inputs::near_lattice(std::uint64_t site, double reach, Seed seed, std::uint64_t index) const {
  Point point{};
  auto rest = static_cast<std::uint32_t>(site);
  for (auto axis = geometry_.sides.size(); axis-- > 0;) {
    const auto side = static_cast<std::uint32_t>(geometry_.sides[axis]);
    const double steps = rest % side + reach * noise<double>(seed, words * index + axis);
    point[axis] = reflect_into_cube(steps / std::max(side - 1, 1U));
    rest /= side;
  }
  return point;
}

Point Inputs::uniform(Seed seed, std::uint64_t index) const {
  Point point{};
  for (std::size_t axis = 0; axis < geometry_.sides.size(); ++axis) {
    point[axis] = (noise<double>(seed, words * index + axis) + 1) / 2;
  }
  return point;
}

Point Inputs::in_cluster(Seed seed, std::uint64_t index) const {
  const auto cluster = random_bits(seed, words * index + 3) % 16;
  const double reach = 0.25 / (1U << (cluster % 8));
  auto point = uniform(centre_seed_, cluster);
  for (std::size_t axis = 0; axis < geometry_.sides.size(); ++axis) {
    point[axis] = reflect_into_cube(point[axis] + reach * noise<double>(seed, words * index + axis));
  }
  return point;
}

/// Of every 16 twins the first is exact, and the gaps of the others shrink from 2^-6 to 2^-34.
Point Inputs::twin(std::uint64_t index) const {
  const auto turn = static_cast<int>(index / twin_period % 16);
  auto point = near_lattice(index - 1, jitter, node_seed_, index - 1);
  if (turn > 0) point[0] = reflect_into_cube(point[0] + std::ldexp(1.0, -4 - 2 * turn));
  return point;
}

/// A node drawn from the point's share of all the nodes: its own, if there are as many points as nodes.
std::uint64_t Inputs::site_of_point(std::uint64_t index) const {
  const double within = static_cast<double>(random_bits(site_seed_, index) >> 44U) * 0x1p-20;
  return std::min(nodes_ - 1, static_cast<std::uint64_t>((static_cast<double>(index) + within) * nodes_a_point_));
}

}  // namespace gpuqual::rbf::testbed
