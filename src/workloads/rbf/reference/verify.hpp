#pragma once

#include <cstdint>

#include "gpuqual/verification.hpp"
#include "workloads/rbf/reference/verifier.hpp"

namespace gpuqual::rbf::testbed {

/// Which parts of the stencils the code under test wrote.
struct Outputs {
  bool neighbours = true;
  bool weights = true;  ///< With the multipliers and the statuses.
};

/// Judges every point of a problem on the CPU, a chunk at a time.
class Judge {
 public:
  Judge(const Problem& problem, Scene& scene, Outputs outputs);

  /// Uses all threads. Throws Error unless the chunk follows the one before.
  void examine(const Chunk& chunk);
  [[nodiscard]] Verification verdict() const;

 private:
  void add_weight_checks(Verification& verdict) const;
  [[nodiscard]] double retried_share() const;

  Examination exam_;
  std::uint64_t examined_ = 0;
  Findings findings_;
};

Check check_workspace(std::uint64_t workspace_bytes, const Problem& problem);

}  // namespace gpuqual::rbf::testbed
