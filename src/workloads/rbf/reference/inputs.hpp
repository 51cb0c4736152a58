#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "gpuqual/buffer.hpp"
#include "gpuqual/random.hpp"
#include "util/host_block.hpp"
#include "workloads/rbf/reference/kd_tree.hpp"

namespace gpuqual::rbf::testbed {

enum class Layout : std::uint8_t {
  jittered,   ///< A lattice, with each node moved by up to a quarter of the spacing.
  regular,    ///< A lattice, so distances tie.
  random,     ///< Uniform, in no order.
  clustered,  ///< Clusters whose widths differ 128-fold, with empty space between.
  twins,      ///< Jittered, with some nodes moved onto or very near the previous node.
};

/// Describes how nodes and points are placed in the unit cube.
struct Geometry {
  std::vector<std::uint64_t> sides;  ///< The number of nodes along each axis, slowest first.
  std::uint64_t points = 0;
  Layout layout = Layout::jittered;
  bool at_nodes = false;

  [[nodiscard]] std::uint64_t nodes() const;
};

/// Generates any node or point from its index alone, with the same bits on every machine.
class InputGenerator {
 public:
  InputGenerator(const Geometry& geometry, Seed seed);

  [[nodiscard]] Point node(std::uint64_t index) const;
  [[nodiscard]] Point point(std::uint64_t index) const;

 private:
  [[nodiscard]] Point near_lattice(std::uint64_t site, double reach, Seed seed, std::uint64_t index) const;
  [[nodiscard]] Point uniform(Seed seed, std::uint64_t index) const;
  [[nodiscard]] Point in_cluster(Seed seed, std::uint64_t index) const;
  [[nodiscard]] Point twin(std::uint64_t index) const;
  [[nodiscard]] std::uint64_t site_of_point(std::uint64_t index) const;

  Geometry geometry_;
  std::uint64_t nodes_;
  double nodes_per_point_;
  Seed node_seed_;
  Seed point_seed_;
  Seed site_seed_;
  Seed centre_seed_;
};

/// Arrays are copied between the host and the GPU in chunks of about this size.
inline constexpr std::uint64_t chunk_bytes = std::uint64_t{32} << 20U;

/// The inputs for one seed. It stores the nodes, but generates each point on demand, since there can be billions.
class Dataset {
 public:
  Dataset(const Geometry& geometry, Seed seed);

  [[nodiscard]] Seed seed() const { return seed_; }
  [[nodiscard]] const PointCloud& nodes() const { return nodes_; }
  [[nodiscard]] Point point(std::uint64_t index) const { return generator_.point(index); }
  /// Returns a k-d tree of the nodes, which the first call builds.
  const KdTree& tree();

  void write_nodes(Buffer& to) const;
  void write_points(Buffer& to) const;
  void write_neighbours(Buffer& to, std::size_t k);

  /// The most host memory that a dataset takes.
  static std::uint64_t bytes_for(const Geometry& geometry);

 private:
  Seed seed_;
  std::uint64_t points_;
  InputGenerator generator_;
  Block coordinates_;
  PointCloud nodes_;
  std::unique_ptr<KdTree> tree_;
};

}  // namespace gpuqual::rbf::testbed
