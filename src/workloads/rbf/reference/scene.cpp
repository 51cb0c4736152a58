#include "workloads/rbf/reference/scene.hpp"

#include <algorithm>

#include "util/parallel.hpp"

namespace gpuqual::rbf::testbed {
namespace {

std::uint64_t node_bytes(const Geometry& geometry) { return geometry.nodes() * geometry.sides.size() * sizeof(double); }

template <class PointAt>
void generate(const PointAt& point_at, std::uint64_t count, std::size_t dimensions, double* coordinates) {
  parallel_for(count, 16, [&, coordinates](std::uint64_t begin, std::uint64_t end) {
    for (auto index = begin; index < end; ++index) {
      std::copy_n(point_at(index).begin(), dimensions, coordinates + index * dimensions);
    }
  });
}

/// `make(first, count, rows)` fills each piece.
template <class T, class Make>
void write_in_pieces(Buffer& to, std::uint64_t rows, std::size_t row_length, const Make& make) {
  const auto row_bytes = row_length * sizeof(T);
  const auto piece = std::min(rows, piece_bytes / row_bytes);
  const auto staging = allocate_host_block(piece * row_bytes);
  for (std::uint64_t first = 0; first < rows; first += piece) {
    const auto count = std::min(piece, rows - first);
    make(first, count, block_as<T>(staging));
    to.write(first * row_bytes, {staging.get(), count * row_bytes});
  }
}

}  // namespace

Scene::Scene(const Geometry& geometry, Seed seed)
    : seed_(seed),
      points_(geometry.points),
      inputs_(geometry, seed),
      coordinates_(allocate_host_block(node_bytes(geometry))),
      nodes_{.coordinates = block_as<double>(coordinates_),
             .count = geometry.nodes(),
             .dimensions = geometry.sides.size()} {
  generate([&](std::uint64_t index) { return inputs_.node(index); }, nodes_.count, nodes_.dimensions,
           block_as<double>(coordinates_));
}

const KdTree& Scene::tree() {
  if (!tree_) tree_ = std::make_unique<KdTree>(nodes_);
  return *tree_;
}

void Scene::write_nodes(Buffer& to) const {
  to.write(0, std::as_bytes(std::span(nodes_.coordinates, nodes_.count * nodes_.dimensions)));
}

void Scene::write_points(Buffer& to) const {
  write_in_pieces<double>(to, points_, nodes_.dimensions, [&](std::uint64_t first, std::uint64_t count, double* rows) {
    generate([&](std::uint64_t row) { return point(first + row); }, count, nodes_.dimensions, rows);
  });
}

void Scene::write_neighbours(Buffer& to, std::size_t k) {
  write_in_pieces<std::int32_t>(to, points_, k, [&](std::uint64_t first, std::uint64_t count, std::int32_t* rows) {
    find_rows(tree(), [&](std::uint64_t row) { return point(first + row); }, count, k, rows);
  });
}

std::uint64_t Scene::bytes_for(const Geometry& geometry) {
  return node_bytes(geometry) + KdTree::bytes_for(geometry.nodes()) + piece_bytes;
}

}  // namespace gpuqual::rbf::testbed
