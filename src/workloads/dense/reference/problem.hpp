#pragma once

#include <cstdint>

#include "workloads/dense/reference/operand.hpp"

namespace gpuqual::dense {

enum class Routine : std::uint8_t { getrf, getrs, getri, matinv, gemm, trsm, potrf, potrs, xgetrf };

/// `x` takes the result: it is the matrix of a factorisation, the right-hand sides of a solve, an inverse, or gemm's C.
struct Operands {
  Operand a;
  Operand b;
  Operand x;
};

/// One call of a routine on a batch.
struct Problem {
  Routine routine = Routine::getrf;
  bool single = true;
  std::uint64_t n = 1;
  std::uint64_t m = 1;  ///< Rows of the result of gemm and xgetrf; otherwise n.
  std::uint64_t k = 1;  ///< The length of the inner products.
  std::uint64_t rhs = 1;
  std::uint64_t batch = 1;
  std::uint64_t pad = 0;  ///< What every leading dimension has beyond its rows.
  Data data = Data::random;
  bool transpose_a = false;
  bool transpose_b = false;
  bool upper = false;
  bool right = false;
  bool unit = false;
  bool strided = false;
  double alpha = 1;  ///< Exact in the problem's precision, as is beta.
  double beta = 0;

  template <class... Routines>
  [[nodiscard]] bool is(Routines... routines) const {
    return ((routine == routines) || ...);
  }
  [[nodiscard]] bool is_lu() const { return is(Routine::getrf, Routine::xgetrf); }
  [[nodiscard]] bool is_factorisation() const { return is_lu() || is(Routine::potrf); }
  [[nodiscard]] bool is_solve() const { return is(Routine::getrs, Routine::potrs, Routine::trsm); }
  [[nodiscard]] bool is_inverse() const { return is(Routine::getri, Routine::matinv); }
  [[nodiscard]] bool takes_pivots() const { return is(Routine::getrs, Routine::getri); }
  [[nodiscard]] bool has_member_info() const { return is_factorisation() || is_inverse(); }

  [[nodiscard]] Operands operands(Seed seed = 0) const;
  /// Of one member; 0 if the routine neither takes nor gives them.
  [[nodiscard]] std::uint64_t pivots() const { return is_lu() || takes_pivots() ? k : 0; }
  [[nodiscard]] std::uint64_t pivot_bytes() const { return is(Routine::xgetrf) ? sizeof(std::int64_t) : sizeof(int); }
  /// potrs has one for the whole batch.
  [[nodiscard]] std::uint64_t infos() const;

  /// The leading terms of LAPACK's counts, for one member.
  [[nodiscard]] double member_flops() const;
  /// Of one member, as `parallel_for` counts it.
  [[nodiscard]] std::uint64_t member_cost() const;
};

}  // namespace gpuqual::dense
