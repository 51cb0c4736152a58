#include "workloads/fft/reference/closed_form.hpp"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/workloads/fft/naive_dft.hpp"

namespace gpuqual::fft {
namespace {

/// Returns every point of one side, including those that a library would not store.
test::Points points_of(const Transform& transform, Side side, Seed seed = 3) {
  const ClosedForm form(transform, seed);
  const Array all{
      .sizes = {transform.batch, transform.axis_from_end(2), transform.axis_from_end(1), transform.shape.back()}};
  const bool real = transform.array(side).components == 1;
  test::Points points;
  for (std::uint64_t index = 0; index < all.elements(); ++index) {
    const auto value = form.at(side, all.point(index));
    points.emplace_back(value.re, real ? 0 : value.im);
  }
  return points;
}

long double rms_of(const test::Points& points) {
  long double squares = 0;
  for (const auto& point : points) squares += std::norm(point);
  return std::sqrt(squares / static_cast<long double>(points.size()));
}

TEST(ClosedForm, OutputIsTheDftOfTheInputByItsDefinition) {
  std::vector<test::Shape> shapes{{1, 4}, {5, 1}, {6, 5}, {2, 3, 4}, {4, 2, 5}, {3, 1, 6}, {255}};
  for (std::uint64_t length = 1; length <= 33; ++length) shapes.push_back({length});
  for (const auto& shape : shapes) {
    for (const auto& [kind, inverse] :
         {std::pair(Kind::c2c, false), {Kind::c2c, true}, {Kind::r2c, false}, {Kind::c2r, false}}) {
      const Transform transform{kind, Precision::f64, shape, 2, false, inverse};
      const auto expected = test::naive_dft(transform, points_of(transform, Side::input));
      auto errors = points_of(transform, Side::output);
      std::ranges::transform(errors, expected, errors.begin(), std::minus());
      ASSERT_LT(rms_of(errors) / rms_of(expected), 1e-15)
          << fmt::format("{} {}", static_cast<int>(kind), fmt::join(shape, "x"));
    }
  }
}

TEST(ClosedForm, SpectrumIsDenseAndHasNoPeak) {
  for (const auto& shape : std::vector<test::Shape>{{16384}, {16383}, {10007}, {24, 27, 25}}) {
    const auto spectrum = points_of({.shape = shape}, Side::output);
    const auto rms = rms_of(spectrum);
    const auto below = [&](long double share) {
      return std::ranges::count_if(spectrum, [&](const auto& bin) { return std::abs(bin) < share * rms; });
    };
    EXPECT_LT(below(0.1L), std::ssize(spectrum) / 10) << shape[0];
    EXPECT_EQ(below(6), std::ssize(spectrum)) << shape[0];
  }
}

TEST(ClosedForm, MembersAndSeedsAllDiffer) {
  const Transform transform{.shape = {16}, .batch = 50};
  const auto points = points_of(transform, Side::output);
  EXPECT_NE(points, points_of(transform, Side::output, 4));
  for (auto one = points.begin(); one != points.end(); one += 16) {
    for (auto other = one + 16; other != points.end(); other += 16) ASSERT_FALSE(std::equal(one, one + 16, other));
  }
}

// Precisions below f64 compute powers by squaring, and the error of that must be negligible for them.
TEST(ClosedForm, SingleBinsOfAVeryLongTransformAgreeInEachPrecision) {
  constexpr std::uint64_t length = 10'460'353'203;
  const ClosedForm exact({.precision = Precision::f64, .shape = {length}}, 3);
  const ClosedForm quick({.precision = Precision::f32, .shape = {length}}, 3);
  for (std::uint64_t index = 0; index < 200; ++index) {
    const Axes bin{.last = random_bits(5, index) % length};
    const auto error = exact.at(Side::output, bin) - quick.at(Side::output, bin);
    ASSERT_LT(std::hypot(error.re, error.im) / std::sqrt(length), 1e-10);
  }
}

}  // namespace
}  // namespace gpuqual::fft
