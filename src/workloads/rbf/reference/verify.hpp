#pragma once

#include <cstdint>

#include "gpuqual/verification.hpp"
#include "workloads/common/reference/chunked_verifier.hpp"
#include "workloads/rbf/reference/stencil_checker.hpp"

namespace gpuqual::rbf::testbed {

/// Which parts of the stencils the code under test wrote.
struct Outputs {
  bool neighbours = true;
  bool weights = true;  ///< This includes the multipliers and the statuses.
};

/// The arrays of a chunk are the neighbours, the weights, the multipliers and the statuses, with a row for each point.
ChunkLayout chunk_layout(const Problem& problem, Outputs outputs);
Chunk stencils_in(HostChunk& chunk);

/// Checks every point of a problem on the CPU, a chunk at a time.
class Verifier {
 public:
  Verifier(const Problem& problem, Dataset& dataset, Outputs outputs);

  /// Checks a chunk on all cores. Throws Error unless it starts where the previous chunk ended.
  void check(const Chunk& chunk);
  /// Returns an object that downloads stencils and passes them to `check`. Call its `finish` before `verification`.
  [[nodiscard]] ChunkedVerifier in_chunks();
  [[nodiscard]] Verification verification() const;

 private:
  void add_weight_checks(Verification& verification) const;
  [[nodiscard]] double retried_share() const;

  CheckSettings settings_;
  std::uint64_t checked_ = 0;
  Findings findings_;
};

Check check_workspace(std::uint64_t workspace_bytes, const Problem& problem);

}  // namespace gpuqual::rbf::testbed
