#include "workloads/dense/reference/equation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace gpuqual::dense {
namespace {

/// Zero where the operand holds nothing, except on a unit diagonal.
void load(const Operand& operand, std::uint64_t member, Matrix& to) {
  to.assign(operand.rows, operand.columns, [operand, member](std::size_t row, std::size_t column) {
    if (operand.holds(row, column)) return operand.value(member, row, column);
    return row == column ? 1.0 : 0.0;
  });
}

void scale(Matrix& matrix, double factor) {
  for (double& value : matrix.values()) value *= factor;
}

}  // namespace

double epsilon_of(const Problem& problem) {
  return problem.single ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
}

/// Each `of_` function gives both errors as plain relative ones.
Errors Equation::measure(std::uint64_t member, const Matrix& result, std::span<const int> pivots) {
  const auto errors = [&] {
    if (problem_.is_lu()) return of_lu(member, result, pivots);
    if (problem_.is(Routine::potrf)) return of_cholesky(member, result);
    if (problem_.is_solve()) return of_solve(member, result);
    return problem_.is_inverse() ? of_inverse(member, result) : of_product(member, result);
  }();
  const double epsilon = epsilon_of(problem_);
  return {.ratio = errors.ratio / (epsilon / 2),
          .residual = errors.residual / (epsilon * std::sqrt(static_cast<double>(problem_.k + 2)))};
}

double Equation::condition_of_input(std::uint64_t member) {
  load_coefficients(member);
  return condition();
}

// The ratio is xGET01's. Columns are judged whole, since a blocked code may solve with the inverse of a block of L.
Errors Equation::of_lu(std::uint64_t member, const Matrix& result, std::span<const int> pivots) {
  load(operands_.x, member, target_);
  for (std::size_t step = 0; step < pivots.size(); ++step)
    target_.swap_rows(step, static_cast<std::size_t>(pivots[step] - 1));
  split_lu(result);
  subtract(left_, right_);
  return {.ratio = factorisation_ratio(), .residual = worst_column()};
}

// The ratio is xPOT01's. Elements are judged alone, or the diagonal would hide the errors of the rest.
Errors Equation::of_cholesky(std::uint64_t member, const Matrix& result) {
  load(operands_.x, member, left_);
  target_.assign(problem_.n, problem_.n,
                 [&](std::size_t i, std::size_t j) { return operands_.x.holds(i, j) ? left_(i, j) : left_(j, i); });
  left_ = right_ = result;
  (problem_.upper ? left_ : right_).transpose();
  subtract(left_, right_);
  return {.ratio = factorisation_ratio(), .residual = worst_element()};
}

// The ratio is that of xGET02, xPOT02 and xTRT02. X A = B is judged as its transpose.
Errors Equation::of_solve(std::uint64_t member, const Matrix& result) {
  load_coefficients(member);
  load(operands_.x, member, target_);
  scale(target_, problem_.alpha);
  right_ = result;
  if (problem_.transpose_a != problem_.right) left_.transpose();
  if (problem_.right) {
    right_.transpose();
    target_.transpose();
  }
  subtract(left_, right_);
  const double norm = one_norm(left_);
  double ratio = 0;
  for (std::size_t side = 0; side < right_.columns(); ++side) {
    const double size = norm * sum_of_magnitudes(right_.column(side));
    ratio = std::max(ratio, relative(sum_of_magnitudes(difference_.column(side)), size));
  }
  return {.ratio = ratio, .residual = worst_column()};
}

// The ratio is xGET03's. A method keeps either A X - I or X A - I small, and need not say which (Higham, Accuracy and
// Stability of Numerical Algorithms, chapter 14).
Errors Equation::of_inverse(std::uint64_t member, const Matrix& result) {
  load_coefficients(member);
  target_.assign(problem_.n, problem_.n, [](std::size_t i, std::size_t j) { return i == j ? 1.0 : 0.0; });
  const double size = static_cast<double>(problem_.n) * one_norm(left_) * one_norm(result);
  const auto errors_of = [&](const Matrix& first, const Matrix& second) {
    subtract(first, second);
    return Errors{.ratio = relative(one_norm(difference_), size),
                  .residual = relative(largest_magnitude(difference_.values()), largest_magnitude(bound_.values()))};
  };
  const auto on_right = errors_of(left_, result);
  const auto on_left = errors_of(result, left_);
  return on_right.residual <= on_left.residual ? on_right : on_left;
}

// The ratio is that of the BLAS tests' xMMCH.
Errors Equation::of_product(std::uint64_t member, const Matrix& result) {
  load(operands_.a, member, left_);
  load(operands_.b, member, right_);
  if (problem_.transpose_a) left_.transpose();
  if (problem_.transpose_b) right_.transpose();
  scale(left_, problem_.alpha);
  target_ = result;
  subtract(left_, right_);
  if (problem_.beta != 0) {
    load(operands_.x, member, target_);
    for (std::size_t index = 0; index < target_.values().size(); ++index) {
      const double term = problem_.beta * target_.values()[index];
      difference_.values()[index] += term;
      bound_.values()[index] += std::abs(term);
    }
  }
  const double error = worst_element();
  // Those tests have short products. A long one is added to C a block at a time, and rounds each time.
  constexpr double longest_unblocked = 1000;
  const double growth = std::sqrt(std::max(1.0, static_cast<double>(problem_.k) / longest_unblocked));
  return {.ratio = error / growth, .residual = error};
}

void Equation::split_lu(const Matrix& factors) {
  left_.assign(factors.rows(), problem_.k, [&](std::size_t i, std::size_t j) { return i > j ? factors(i, j) : 0; });
  for (std::size_t step = 0; step < problem_.k; ++step) left_(step, step) = 1;
  right_.assign(problem_.k, factors.columns(),
                [&](std::size_t i, std::size_t j) { return i <= j ? factors(i, j) : 0; });
}

/// Makes `left_` the matrix that `a` is, or holds the factors of.
void Equation::load_coefficients(std::uint64_t member) {
  if (problem_.is(Routine::matinv, Routine::trsm)) {
    load(operands_.a, member, left_);
    return;
  }
  load(operands_.a, member, target_);
  if (problem_.takes_pivots()) {
    split_lu(target_);
  } else {
    left_ = right_ = target_;
    (problem_.upper ? left_ : right_).transpose();
  }
  multiply(left_, right_, target_, bound_);
  left_ = target_;
  for (auto step = problem_.pivots(); step-- > 0;) {
    left_.swap_rows(step, static_cast<std::size_t>(operands_.a.pivot(member, step) - 1));
  }
}

void Equation::subtract(const Matrix& left, const Matrix& right) {
  multiply(left, right, difference_, bound_);
  const auto values = difference_.values();
  for (std::size_t index = 0; index < values.size(); ++index) values[index] -= target_.values()[index];
}

/// Below the least normal number, each of the k roundings is as large as at that number.
double Equation::relative(double error, double size) const {
  const double least_normal = problem_.single ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
  return error / (size + static_cast<double>(problem_.k) * least_normal);
}

double Equation::worst_element() const {
  double worst = 0;
  for (std::size_t index = 0; index < bound_.values().size(); ++index) {
    worst = std::max(worst, relative(std::abs(difference_.values()[index]), bound_.values()[index]));
  }
  return worst;
}

double Equation::worst_column() const {
  double worst = 0;
  for (std::size_t column = 0; column < bound_.columns(); ++column) {
    worst = std::max(worst,
                     relative(largest_magnitude(difference_.column(column)), largest_magnitude(bound_.column(column))));
  }
  return worst;
}

double Equation::factorisation_ratio() const {
  return relative(one_norm(difference_), static_cast<double>(problem_.n) * one_norm(target_));
}

}  // namespace gpuqual::dense
