#pragma once

#include <cstdint>
#include <memory>

#include "gpuqual/buffer.hpp"
#include "util/host_block.hpp"
#include "workloads/rbf/reference/inputs.hpp"
#include "workloads/rbf/reference/kd_tree.hpp"

namespace gpuqual::rbf::testbed {

/// Arrays cross between the host and the GPU in pieces of about this size.
inline constexpr std::uint64_t piece_bytes = std::uint64_t{32} << 20U;

/// The inputs of one seed. It keeps the nodes, and makes each point anew, since there can be billions.
class Scene {
 public:
  Scene(const Geometry& geometry, Seed seed);

  [[nodiscard]] Seed seed() const { return seed_; }
  [[nodiscard]] const Cloud& nodes() const { return nodes_; }
  [[nodiscard]] Point point(std::uint64_t index) const { return inputs_.point(index); }
  /// Built by the first call.
  const KdTree& tree();

  void write_nodes(Buffer& to) const;
  void write_points(Buffer& to) const;
  void write_neighbours(Buffer& to, std::size_t k);

  /// The most memory that a scene takes.
  static std::uint64_t bytes_for(const Geometry& geometry);

 private:
  Seed seed_;
  std::uint64_t points_;
  Inputs inputs_;
  Block coordinates_;
  Cloud nodes_;
  std::unique_ptr<KdTree> tree_;
};

}  // namespace gpuqual::rbf::testbed
