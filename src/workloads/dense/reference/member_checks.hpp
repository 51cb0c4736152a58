#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "workloads/dense/reference/equation.hpp"
#include "workloads/dense/reference/findings.hpp"

namespace gpuqual::dense {

/// What a launch left of one member, on the host.
struct Outputs {
  const std::byte* x = nullptr;
  const std::byte* a = nullptr;       ///< For potrs alone: the harness sees that other routines keep theirs.
  const std::byte* pivots = nullptr;  ///< For an LU factorisation.
  int info = 0;
};

/// Judges members one at a time. Each thread needs its own.
class Judge {
 public:
  Judge(const Problem& problem, Seed seed);

  Findings judge(std::uint64_t member, const Outputs& outputs);

 private:
  template <class Real>
  void read(std::uint64_t member, const Outputs& outputs, Findings& findings);
  void read_pivots(const std::byte* from);

  void judge_nan(int info, Findings& findings) const;
  void judge_numbers(std::uint64_t member, int info, Findings& findings);
  void compare_with_lapack(std::uint64_t member, Findings& findings) const;

  [[nodiscard]] const Operand& injected() const { return problem_.is_factorisation() ? operands_.x : operands_.a; }
  [[nodiscard]] int expected_info(std::uint64_t member) const;
  [[nodiscard]] bool may_be_called_singular(std::uint64_t member, int info);
  [[nodiscard]] bool nan_has_spread() const;
  [[nodiscard]] bool pivots_are_in_range() const;
  [[nodiscard]] bool multipliers_are_bounded() const;

  Problem problem_;
  Operands operands_;
  std::uint64_t sample_step_;
  Equation equation_;
  Matrix result_;
  std::vector<int> pivots_;
};

}  // namespace gpuqual::dense
