#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <future>
#include <vector>

#include "workloads/rbf/reference/verify.hpp"

namespace gpuqual::rbf::testbed {

/// Brings stencils to a judge in pieces, reading each piece while the one before is judged.
class ChunkedVerifier {
 public:
  /// Fills the rows of a chunk, leaving out those that are null. It is called on the caller's thread.
  using Reader = std::function<void(const Chunk&)>;

  ChunkedVerifier(const Problem& problem, Scene& scene, Outputs outputs);

  /// `read` is done with by the time that this returns.
  void carry(std::uint64_t first, std::uint64_t count, const Reader& read);
  Verification verdict();

  /// The most memory that the pieces take.
  static constexpr std::uint64_t bytes = 2 * piece_bytes;

 private:
  struct HostChunk {
    std::vector<std::int32_t> neighbours;
    std::vector<double> weights, multipliers;
    std::vector<Status> status;
  };

  Stencils rows_on(HostChunk& tray, std::uint64_t count) const;

  Problem problem_;
  Outputs outputs_;
  Judge judge_;
  std::array<HostChunk, 2> trays_;
  std::size_t turn_ = 0;
  std::future<void> judging_;  // Last, so that an exception waits for it before the rest is destroyed.
};

/// The bytes of one point's row in each array.
struct RowBytes {
  std::uint64_t neighbours = 0;
  std::uint64_t weights = 0;
  std::uint64_t multipliers = 0;
  std::uint64_t status = 0;

  [[nodiscard]] std::uint64_t total() const { return neighbours + weights + multipliers + status; }
};

RowBytes row_bytes(const Problem& problem, Outputs outputs);

}  // namespace gpuqual::rbf::testbed
