#pragma once

#include <cstdint>
#include <optional>

#include "gpuqual/verification.hpp"
#include "workloads/dense/reference/problem.hpp"

namespace gpuqual::dense {

/// The threshold of LAPACK's own tests.
inline constexpr double ratio_limit = 30;
/// k + 2 roundings of at most epsilon / 2 each add up to a standard deviation of at most 0.29 in this unit, and the
/// check's own arithmetic may add as much again in f64. TF32 is beyond it, though within LAPACK's ratio at larger
/// sizes.
inline constexpr double residual_limit = 4;

/// What was found in some members: counts of members, and the worst of each error.
struct Findings {
  std::uint64_t overwritten = 0;
  std::uint64_t wrong_info = 0;
  std::uint64_t not_finite = 0;
  std::uint64_t nan_lost = 0;
  std::uint64_t bad_pivots = 0;
  std::uint64_t bystanders = 0;  ///< Wrong members that hold no special data, though others of their batch do.
  double ratio = 0;
  double residual = 0;
  double lapack = 0;
  std::uint64_t compared = 0;  ///< With LAPACK's result.
  std::optional<std::uint64_t> first_wrong;

  [[nodiscard]] bool within_limits() const;
  void merge(const Findings& other);
  /// The checks that apply to the problem.
  [[nodiscard]] Verification verification(const Problem& problem) const;
};

}  // namespace gpuqual::dense
