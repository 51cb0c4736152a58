#include "workloads/rbf/reference/inputs.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "util/parallel.hpp"

namespace gpuqual::rbf::testbed {
namespace {

constexpr double jitter = 0.25;
/// One node in this many is a twin. The number is prime, so that twins do not line up in the lattice.
constexpr std::uint64_t twin_period = 61;
/// Each node or point draws one random word for each axis, and one for its cluster.
constexpr std::uint64_t words = 4;

/// Clamping would pile coordinates up on the faces.
double reflect_into_cube(double x) { return x > 1 ? 2 - x : std::abs(x); }

std::uint64_t node_bytes(const Geometry& geometry) { return geometry.nodes() * geometry.sides.size() * sizeof(double); }

template <class PointAt>
void generate(const PointAt& point_at, std::uint64_t count, std::size_t dimensions, double* coordinates) {
  parallel_for(count, 16, [&, coordinates](std::uint64_t begin, std::uint64_t end) {
    for (auto index = begin; index < end; ++index) {
      std::copy_n(point_at(index).begin(), dimensions, coordinates + index * dimensions);
    }
  });
}

/// Fills a buffer in chunks. `make(first, count, rows)` generates each chunk on the host.
template <class T, class Make>
void write_in_chunks(Buffer& to, std::uint64_t rows, std::size_t row_length, const Make& make) {
  const auto row_bytes = row_length * sizeof(T);
  const auto chunk_rows = std::min(rows, chunk_bytes / row_bytes);
  const auto staging = allocate_host_block(chunk_rows * row_bytes);
  for (std::uint64_t first = 0; first < rows; first += chunk_rows) {
    const auto count = std::min(chunk_rows, rows - first);
    make(first, count, block_as<T>(staging));
    to.write(first * row_bytes, {staging.get(), count * row_bytes});
  }
}

}  // namespace

std::uint64_t Geometry::nodes() const {
  return std::accumulate(sides.begin(), sides.end(), std::uint64_t{1}, std::multiplies{});
}

InputGenerator::InputGenerator(const Geometry& geometry, Seed seed)
    : geometry_(geometry),
      nodes_(geometry.nodes()),
      nodes_per_point_(static_cast<double>(nodes_) / static_cast<double>(geometry.points)),
      node_seed_(random_bits(seed, 0)),
      point_seed_(random_bits(seed, 1)),
      site_seed_(random_bits(seed, 2)),
      centre_seed_(random_bits(seed, 3)) {}

Point InputGenerator::node(std::uint64_t index) const {
  if (geometry_.layout == Layout::random) return uniform(node_seed_, index);
  if (geometry_.layout == Layout::clustered) return in_cluster(node_seed_, index);
  if (geometry_.layout == Layout::twins && index % twin_period == 1) return twin(index);
  return near_lattice(index, geometry_.layout == Layout::regular ? 0 : jitter, node_seed_, index);
}

Point InputGenerator::point(std::uint64_t index) const {
  if (geometry_.at_nodes) return node(site_of_point(index));
  if (geometry_.layout == Layout::random) return uniform(point_seed_, index);
  if (geometry_.layout == Layout::clustered) {
    // A point between the clusters is the hardest to search from, and its weights extrapolate.
    return index % 7 == 6 ? uniform(point_seed_, index) : in_cluster(point_seed_, index);
  }
  return near_lattice(site_of_point(index), 0.5, point_seed_, index);
}

/// Returns a random position within `reach` spacings of a lattice site along each axis.
Point InputGenerator::near_lattice(std::uint64_t site, double reach, Seed seed, std::uint64_t index) const {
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

Point InputGenerator::uniform(Seed seed, std::uint64_t index) const {
  Point point{};
  for (std::size_t axis = 0; axis < geometry_.sides.size(); ++axis) {
    point[axis] = (noise<double>(seed, words * index + axis) + 1) / 2;
  }
  return point;
}

Point InputGenerator::in_cluster(Seed seed, std::uint64_t index) const {
  const auto cluster = random_bits(seed, words * index + 3) % 16;
  const double reach = 0.25 / (1U << (cluster % 8));
  auto point = uniform(centre_seed_, cluster);
  for (std::size_t axis = 0; axis < geometry_.sides.size(); ++axis) {
    point[axis] = reflect_into_cube(point[axis] + reach * noise<double>(seed, words * index + axis));
  }
  return point;
}

/// In each run of 16 twins the first coincides with its partner, and the gaps of the others shrink from 2^-6 to 2^-34.
Point InputGenerator::twin(std::uint64_t index) const {
  const auto position_in_run = static_cast<int>(index / twin_period % 16);
  auto point = near_lattice(index - 1, jitter, node_seed_, index - 1);
  if (position_in_run > 0) point[0] = reflect_into_cube(point[0] + std::ldexp(1.0, -4 - 2 * position_in_run));
  return point;
}

/// Divides the nodes evenly among the points, and draws one of this point's. With equal counts, point i gets node i.
std::uint64_t InputGenerator::site_of_point(std::uint64_t index) const {
  const double within = static_cast<double>(random_bits(site_seed_, index) >> 44U) * 0x1p-20;
  return std::min(nodes_ - 1, static_cast<std::uint64_t>((static_cast<double>(index) + within) * nodes_per_point_));
}

Dataset::Dataset(const Geometry& geometry, Seed seed)
    : seed_(seed),
      points_(geometry.points),
      generator_(geometry, seed),
      coordinates_(allocate_host_block(node_bytes(geometry))),
      nodes_{.coordinates = block_as<double>(coordinates_),
             .count = geometry.nodes(),
             .dimensions = geometry.sides.size()} {
  generate([&](std::uint64_t index) { return generator_.node(index); }, nodes_.count, nodes_.dimensions,
           block_as<double>(coordinates_));
}

const KdTree& Dataset::tree() {
  if (!tree_) tree_ = std::make_unique<KdTree>(nodes_);
  return *tree_;
}

void Dataset::write_nodes(Buffer& to) const {
  to.write(0, std::as_bytes(std::span(nodes_.coordinates, nodes_.count * nodes_.dimensions)));
}

void Dataset::write_points(Buffer& to) const {
  write_in_chunks<double>(to, points_, nodes_.dimensions, [&](std::uint64_t first, std::uint64_t count, double* rows) {
    generate([&](std::uint64_t row) { return point(first + row); }, count, nodes_.dimensions, rows);
  });
}

void Dataset::write_neighbours(Buffer& to, std::size_t k) {
  write_in_chunks<std::int32_t>(to, points_, k, [&](std::uint64_t first, std::uint64_t count, std::int32_t* rows) {
    find_rows(tree(), [&](std::uint64_t row) { return point(first + row); }, count, k, rows);
  });
}

std::uint64_t Dataset::bytes_for(const Geometry& geometry) {
  return node_bytes(geometry) + KdTree::bytes_for(geometry.nodes()) + chunk_bytes;
}

}  // namespace gpuqual::rbf::testbed
