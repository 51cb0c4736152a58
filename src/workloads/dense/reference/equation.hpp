#pragma once

#include <cstdint>
#include <span>

#include "workloads/dense/reference/matrix.hpp"
#include "workloads/dense/reference/problem.hpp"

namespace gpuqual::dense {

struct Errors {
  double ratio = 0;     ///< The test ratio of LAPACK's own test programs.
  double residual = 0;  ///< Over the size of the terms that were summed, in units of epsilon sqrt(k + 2).
};

/// 2^-23 or 2^-52. LAPACK's ratios count in halves of it.
double epsilon_of(const Problem& problem);

/// Every result is right if some product, `left right`, equals some `target`. This builds the three for one member at a
/// time from the seed, and measures the difference in double.
class Equation {
 public:
  Equation(const Problem& problem, const Operands& operands) : problem_(problem), operands_(operands) {}

  /// `result` is zero where `x` holds nothing. `pivots` are those of an LU factorisation, and in range.
  Errors measure(std::uint64_t member, const Matrix& result, std::span<const int> pivots);
  /// Of the matrix that the last `measure` took to be factored, solved with or inverted.
  [[nodiscard]] double condition() const { return condition_number(problem_.is_factorisation() ? target_ : left_); }
  /// The same for a member that has no result, of a routine that is not a factorisation.
  double condition_of_input(std::uint64_t member);

 private:
  Errors of_lu(std::uint64_t member, const Matrix& result, std::span<const int> pivots);
  Errors of_cholesky(std::uint64_t member, const Matrix& result);
  Errors of_solve(std::uint64_t member, const Matrix& result);
  Errors of_inverse(std::uint64_t member, const Matrix& result);
  Errors of_product(std::uint64_t member, const Matrix& result);

  void split_lu(const Matrix& factors);
  void load_coefficients(std::uint64_t member);
  void subtract(const Matrix& left, const Matrix& right);

  [[nodiscard]] double relative(double error, double size) const;
  [[nodiscard]] double worst_element() const;
  [[nodiscard]] double worst_column() const;
  [[nodiscard]] double factorisation_ratio() const;

  Problem problem_;
  Operands operands_;
  Matrix left_;
  Matrix right_;
  Matrix target_;
  Matrix difference_;  // left right - target
  Matrix bound_;       // |left| |right|
};

}  // namespace gpuqual::dense
