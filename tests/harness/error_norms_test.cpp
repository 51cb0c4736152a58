#include "harness/error_norms.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/array_buffer.hpp"

namespace gpuqual {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

/// An output that equals its reference, which is 2 or -2 at random. All padding is NaN.
template <class Real, class Exact = double>
struct Comparison {
  Comparison(Rows rows, std::uint64_t reference_pitch)
      : output_rows(rows),
        reference_rows{.count = rows.count, .length = rows.length, .pitch = reference_pitch},
        output(rows.padded_scalars()),
        reference(reference_rows.padded_scalars(), not_a_number) {
    for (std::uint64_t index = 0; index < rows.scalars(); ++index) {
      const Real value = random_bits(1, index) % 2 == 0 ? 2 : -2;
      at(index) = value;
      reference[index / rows.length * reference_pitch + index % rows.length] = value;
    }
  }

  Real& at(std::uint64_t index) {
    return output.values[index / output_rows.length * output_rows.pitch + index % output_rows.length];
  }
  [[nodiscard]] ErrorNorms norms() const {
    return measure_error<Real>(output, output_rows, reference.data(), reference_rows);
  }
  /// The norms while one scalar is off by `error`.
  ErrorNorms with_error(std::uint64_t index, double error) {
    const Real right = at(index);
    at(index) = static_cast<Real>(right + error);
    const auto result = norms();
    at(index) = right;
    return result;
  }

  Rows output_rows;
  Rows reference_rows;
  test::ArrayBuffer<Real> output;
  std::vector<Exact> reference;
};

TEST(ErrorNorms, PaddingIsNotCompared) {
  for (const std::uint64_t pitch : {5U, 6U}) {
    for (const std::uint64_t reference_pitch : {5U, 8U}) {
      const auto norms = Comparison<float>({.count = 3, .length = 5, .pitch = pitch}, reference_pitch).norms();
      EXPECT_EQ(norms.l2, 0);
      EXPECT_EQ(norms.max, 0);
    }
  }
}

TEST(ErrorNorms, OneWrongScalarIsMeasuredAndLocatedWhereverItLies) {
  Comparison<float> comparison({.count = 4, .length = 4, .pitch = 6}, 5);
  for (std::uint64_t index = 0; index < 16; ++index) {
    const auto norms = comparison.with_error(index, index % 2 == 0 ? 0.5 : -0.5);
    EXPECT_DOUBLE_EQ(norms.l2, 0.5 / 8);
    EXPECT_DOUBLE_EQ(norms.max, 0.5 / 2);
    EXPECT_EQ(norms.worst_index, index);
  }
}

TEST(ErrorNorms, ErrorsAddAsSquaresAndTheFirstOfTheWorstIsNamed) {
  Comparison<float> comparison({.count = 1, .length = 90000, .pitch = 90000}, 90000);
  comparison.at(0) += 1;
  comparison.at(7) += 2;
  comparison.at(89999) -= 2;
  const auto norms = comparison.norms();
  EXPECT_DOUBLE_EQ(norms.l2, 3.0 / 600);
  EXPECT_DOUBLE_EQ(norms.max, 1);
  EXPECT_EQ(norms.worst_index, 7U);
}

TEST(ErrorNorms, OneScalarThatIsNotFiniteShowsInBothNorms) {
  Comparison<double> comparison({.count = 1, .length = 70000, .pitch = 70000}, 70000);
  for (const double error : {not_a_number, infinity, -infinity}) {
    for (const std::uint64_t index : {0U, 34999U, 35000U, 69999U}) {
      const auto norms = comparison.with_error(index, error);
      EXPECT_FALSE(std::isfinite(norms.l2) || std::isfinite(norms.max)) << error << " at " << index;
      EXPECT_EQ(norms.worst_index, index);
    }
  }
}

TEST(ErrorNorms, ReferenceThatIsNotFiniteMatchesNothing) {
  Comparison<double> comparison({.count = 1, .length = 4, .pitch = 4}, 4);
  for (const double value : {not_a_number, infinity}) {
    comparison.reference[2] = comparison.at(2) = value;
    const auto norms = comparison.norms();
    EXPECT_FALSE(std::isfinite(norms.l2) || std::isfinite(norms.max)) << value;
  }
}

TEST(ErrorNorms, ReferenceOfZerosMatchesOnlyZeros) {
  Comparison<double> comparison({.count = 1, .length = 1, .pitch = 1}, 1);
  comparison.reference[0] = comparison.at(0) = 0;
  EXPECT_EQ(comparison.norms().l2, 0);
  EXPECT_EQ(comparison.norms().max, 0);
  EXPECT_EQ(comparison.with_error(0, 1e-30).l2, infinity);
  EXPECT_EQ(comparison.with_error(0, 1e-300).max, infinity);
}

TEST(ErrorNorms, DifferenceIsTakenInTheWiderPrecision) {
  Comparison<double, long double> comparison({.count = 1, .length = 1, .pitch = 1}, 1);
  comparison.reference[0] += 0x1p-60L;
  EXPECT_EQ(comparison.norms().l2, 0x1p-61);
}

TEST(ErrorNorms, EveryScalarAtTheEdgeOfAChunkCountsOnce) {
  constexpr auto chunk = comparison_chunk_bytes / sizeof(double);
  // The second chunk starts inside a row, and the third is short.
  const Rows rows{.count = 2 * chunk / 1001 + 2, .length = 1001, .pitch = 1002};
  Comparison<double> comparison(rows, rows.length);
  for (const auto index : {std::uint64_t{0}, chunk - 1, chunk, 2 * chunk - 1, rows.scalars() - 1}) {
    comparison.at(index) += 1;
  }
  const auto norms = comparison.with_error(2 * chunk, 2);
  EXPECT_DOUBLE_EQ(norms.l2, 3 / (2 * std::sqrt(static_cast<double>(rows.scalars()))));
  EXPECT_DOUBLE_EQ(norms.max, 1);
  EXPECT_EQ(norms.worst_index, 2 * chunk);
}

}  // namespace
}  // namespace gpuqual
