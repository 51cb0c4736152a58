#include "workloads/dense/reference/member_checks.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "workloads/dense/reference/lapack.hpp"

namespace gpuqual::dense {
namespace {

template <class T>
T element(const std::byte* array, std::uint64_t index) {
  T value;
  std::memcpy(&value, array + index * sizeof(T), sizeof(T));
  return value;
}

template <class Real>
bool is_poison(Real value) {
  using Bits = std::conditional_t<sizeof(Real) == sizeof(std::int32_t), std::int32_t, std::int64_t>;
  return std::bit_cast<Bits>(value) == -1;
}

template <class Real>
bool padding_is_intact(const Operand& operand, const std::byte* array) {
  for (std::uint64_t column = 0; column < operand.columns; ++column) {
    for (auto row = operand.rows; row < operand.ld; ++row) {
      if (!is_poison(element<Real>(array, column * operand.ld + row))) return false;
    }
  }
  return true;
}

/// cuSOLVER documents the other triangle as its work area.
template <class Real>
bool factor_is_intact(const Operand& operand, std::uint64_t member, const std::byte* array) {
  for (std::uint64_t column = 0; column < operand.columns; ++column) {
    for (std::uint64_t row = 0; row < operand.rows; ++row) {
      if (!operand.holds(row, column)) continue;
      const double expected = operand.value(member, row, column);
      if (element<Real>(array, column * operand.ld + row) != expected && !std::isnan(expected)) return false;
    }
  }
  return padding_is_intact<Real>(operand, array);
}

/// No right answer comes near this bound, and below it no product in a check can overflow and so hide an error.
bool is_finite(const Matrix& matrix) {
  constexpr double largest = 1e100;
  return sum_of_magnitudes(matrix.values()) <= largest;
}

/// LAPACK takes a lock in each call, so it sees only a sample of a large batch: up to 256 members, fewer if they are
/// big.
std::uint64_t sample_step_of(const Problem& problem) {
  constexpr double budget_flops = 0x1p28;
  const auto samples = static_cast<std::uint64_t>(std::clamp(budget_flops / problem.member_flops(), 2.0, 256.0));
  return (problem.batch + samples - 1) / samples;
}

std::vector<double> widened(const Operand& operand, std::uint64_t member) {
  std::vector<double> values(operand.stride());
  if (operand.pattern != Pattern::unset) operand.store_member(member, values.data());
  return values;
}

}  // namespace

Judge::Judge(const Problem& problem, Seed seed)
    : problem_(problem),
      operands_(problem.operands(seed)),
      sample_step_(sample_step_of(problem)),
      equation_(problem_, operands_),
      pivots_(problem.is_lu() ? problem.pivots() : 0) {}

Findings Judge::judge(std::uint64_t member, const Outputs& outputs) {
  Findings findings;
  problem_.single ? read<float>(member, outputs, findings) : read<double>(member, outputs, findings);
  const auto data = injected().data_of(member);
  if (data == Data::nan || data == Data::nan_example) {
    judge_nan(outputs.info, findings);
  } else {
    judge_numbers(member, outputs.info, findings);
  }
  if (findings.within_limits()) return findings;
  findings.first_wrong = member;
  if (data != problem_.data) findings.bystanders = 1;
  return findings;
}

template <class Real>
void Judge::read(std::uint64_t member, const Outputs& outputs, Findings& findings) {
  const auto x = operands_.x;
  result_.assign(x.rows, x.columns, [&](std::size_t row, std::size_t column) -> double {
    const auto value = x.holds(row, column) ? element<Real>(outputs.x, column * x.ld + row) : 0;
    // An element that was never written must not count as a NaN that has spread.
    return is_poison(value) ? std::numeric_limits<double>::infinity() : value;
  });
  read_pivots(outputs.pivots);
  const bool intact = padding_is_intact<Real>(x, outputs.x) &&
                      (!problem_.is(Routine::potrs) || factor_is_intact<Real>(operands_.a, member, outputs.a));
  findings.overwritten = intact ? 0 : 1;
}

void Judge::read_pivots(const std::byte* from) {
  for (std::size_t step = 0; step < pivots_.size(); ++step) {
    const auto pivot = problem_.is(Routine::xgetrf) ? element<std::int64_t>(from, step) : element<int>(from, step);
    pivots_[step] = pivot > 0 && pivot <= std::numeric_limits<int>::max() ? static_cast<int>(pivot) : 0;
  }
}

/// A routine may report the NaN through `info` in place of passing it on.
void Judge::judge_nan(int info, Findings& findings) const {
  if (info < 0 || static_cast<std::uint64_t>(info) > problem_.k) findings.wrong_info = 1;
  if (info == 0 && !nan_has_spread()) findings.nan_lost = 1;
  if (!pivots_are_in_range()) findings.bad_pivots = 1;
}

/// Each test presumes those before it, so one fault misses one check.
void Judge::judge_numbers(std::uint64_t member, int info, Findings& findings) {
  const auto data = injected().data_of(member);
  if (info != expected_info(member)) {
    findings.wrong_info = may_be_called_singular(member, info) ? 0 : 1;
    return;
  }
  // Only getrf promises to complete the factors of a singular matrix.
  if (data == Data::singular && !problem_.is(Routine::getrf)) return;
  if (!is_finite(result_)) {
    findings.not_finite = 1;
    return;
  }
  if (problem_.is_lu() && !(pivots_are_in_range() && multipliers_are_bounded())) {
    findings.bad_pivots = 1;
    return;
  }
  const auto errors = equation_.measure(member, result_, pivots_);
  findings.ratio = errors.ratio;
  findings.residual = errors.residual;
  const bool sampled = member % sample_step_ == 0 || member == problem_.batch - 1;
  const bool ordinary = data == Data::random && operands_.x.data_of(member) == Data::random;
  if (sampled && ordinary && !problem_.is(Routine::gemm)) compare_with_lapack(member, findings);
}

/// xGET04's ratio, against LAPACK in double.
void Judge::compare_with_lapack(std::uint64_t member, Findings& findings) const {
  const double unit = equation_.condition() * epsilon_of(problem_) / 2;
  if (unit * ratio_limit >= 1) return;  // No digit need agree.
  const auto a = widened(operands_.a, member);
  auto x = widened(operands_.x, member);
  std::vector<int> pivots(problem_.k);
  for (std::size_t step = 0; problem_.takes_pivots() && step < pivots.size(); ++step) {
    pivots[step] = operands_.a.pivot(member, step);
  }
  if (run_lapack<double>(problem_, operands_, {.a = a.data(), .x = x.data(), .pivots = pivots.data()}) != 0) return;
  if (problem_.is_lu() && pivots != pivots_) return;  // Rounding may decide a near tie either way.
  Matrix expected;
  expected.assign(result_.rows(), result_.columns(), [&](std::size_t row, std::size_t column) {
    return operands_.x.holds(row, column) ? x[column * operands_.x.ld + row] : 0;
  });
  const double size = std::max(largest_magnitude(expected.values()), std::numeric_limits<double>::min());
  for (std::size_t index = 0; index < result_.values().size(); ++index)
    expected.values()[index] -= result_.values()[index];
  findings.lapack = largest_magnitude(expected.values()) / size / unit;
  findings.compared = 1;
}

/// Among millions of random f32 matrices, rounding gives some a zero pivot. The residual then tests that zero too.
int Judge::expected_info(std::uint64_t member) const {
  const auto data = injected().data_of(member);
  if (data == Data::singular) return static_cast<int>(injected().breakdown(member) + 1);
  for (std::size_t step = 0; data == Data::random && step < pivots_.size(); ++step) {
    if (result_(step, step) == 0) return static_cast<int>(step + 1);
  }
  return 0;
}

/// matinv meets such zeros too, and shows no factors: the matrix must then be singular to working precision.
bool Judge::may_be_called_singular(std::uint64_t member, int info) {
  if (!problem_.is(Routine::matinv) || injected().data_of(member) != Data::random) return false;
  if (info < 1 || static_cast<std::uint64_t>(info) > problem_.n) return false;
  return equation_.condition_of_input(member) * epsilon_of(problem_) * static_cast<double>(problem_.n) >= 1;
}

/// Whatever the pivots, arithmetic carries it to the diagonal of a square factor or an inverse, to every right-hand
/// side, and along a row of a product. In a tall matrix its row may never become a pivot's.
bool Judge::nan_has_spread() const {
  const auto nans =
      static_cast<std::uint64_t>(std::ranges::count_if(result_.values(), [](double x) { return std::isnan(x); }));
  if (problem_.is_solve()) return nans >= problem_.rhs;
  if (problem_.is(Routine::gemm)) return nans >= problem_.n;
  if (problem_.m > problem_.n) return nans > 0;
  for (std::size_t step = 0; step < problem_.k; ++step) {
    if (std::isnan(result_(step, step))) return true;
  }
  return false;
}

bool Judge::pivots_are_in_range() const {
  for (std::size_t step = 0; step < pivots_.size(); ++step) {
    const auto row = static_cast<std::uint64_t>(pivots_[step]);
    if (row <= step || row > problem_.m) return false;
  }
  return true;
}

/// Partial pivoting means |L| <= 1. A search that takes a near tie for a tie is as stable, and is allowed.
bool Judge::multipliers_are_bounded() const {
  constexpr double largest = 1 + 0x1p-10;
  for (std::size_t step = 0; step < problem_.k; ++step) {
    if (largest_magnitude(result_.column(step).subspan(step + 1)) > largest) return false;
  }
  return true;
}

}  // namespace gpuqual::dense
