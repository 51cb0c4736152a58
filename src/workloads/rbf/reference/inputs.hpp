#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gpuqual/random.hpp"
#include "workloads/rbf/reference/point.hpp"

namespace gpuqual::rbf::testbed {

enum class Layout : std::uint8_t {
  jittered,   ///< A lattice, with each node moved by up to a quarter of the spacing.
  regular,    ///< A lattice, so distances tie.
  random,     ///< Uniform, in no order.
  clustered,  ///< Clusters whose widths differ 128-fold, with empty space between.
  twins,      ///< Jittered, with some nodes moved onto the one before, or very near it.
};

/// Nodes and points in the unit cube.
struct Geometry {
  std::vector<std::uint64_t> sides;  ///< Nodes a side, slowest first.
  std::uint64_t points = 0;
  Layout layout = Layout::jittered;
  bool at_nodes = false;

  [[nodiscard]] std::uint64_t nodes() const;
};

/// Any node or point from its index alone, with the same bits on every machine.
class Inputs {
 public:
  Inputs(const Geometry& geometry, Seed seed);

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
  double nodes_a_point_;
  Seed node_seed_;
  Seed point_seed_;
  Seed site_seed_;
  Seed centre_seed_;
};

}  // namespace gpuqual::rbf::testbed
