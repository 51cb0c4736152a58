#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "tests/support/array_buffer.hpp"
#include "tests/workloads/windows/extraction/fixture.hpp"
#include "workloads/windows/reference/extraction/reference.hpp"
#include "workloads/windows/reference/extraction/verify.hpp"

namespace gpuqual::windows {
namespace {

using testing::DoubleNear;
using testing::Pointwise;
using Values = std::vector<double>;
using Limits = std::numeric_limits<std::int32_t>;

Values window_at(Origin origin, Outside outside = Outside::zero) {
  const std::array<std::uint16_t, 15> image{11, 12, 13, 14, 999, 21, 22, 23, 24, 999, 31, 32, 33, 34, 999};
  const Problem problem{.pixel = Pixel::u16, .image = {3, 4}, .pitch_bytes = 10, .window = {2, 3}, .outside = outside};
  Values window(6);
  reference_pixels(problem, std::as_bytes(std::span(image)).data(), origin, window);
  return window;
}

TEST(ExtractionReference, CopiesInRowMajorOrderAndFillsPixelsOutsideTheImage) {
  EXPECT_EQ(window_at({1, 1}), (Values{22, 23, 24, 32, 33, 34}));
  EXPECT_EQ(window_at({-1, -1}), (Values{0, 0, 0, 0, 11, 12}));
  EXPECT_EQ(window_at({2, 2}), (Values{33, 34, 0, 0, 0, 0}));
  EXPECT_EQ(window_at({Limits::max(), Limits::max()}), Values(6, 0));
  EXPECT_EQ(window_at({-1, 2}, Outside::nearest), (Values{13, 14, 14, 13, 14, 14}));
  EXPECT_EQ(window_at({1, Limits::min()}, Outside::nearest), (Values{21, 21, 21, 31, 31, 31}));
  EXPECT_EQ(window_at({Limits::max(), Limits::max()}, Outside::nearest), Values(6, 34));
}

Values preprocessed(const Problem& problem, Values window) {
  Preprocessor(problem).apply(window);
  return window;
}

TEST(ExtractionReference, RemovesTheMeanAndThenAppliesTheSymmetricTapers) {
  const auto near = [](const Values& values) { return Pointwise(DoubleNear(1e-15), values); };
  EXPECT_EQ(preprocessed({.window = {2, 2}, .remove_mean = true}, {1, 2, 3, 6}), (Values{-2, -1, 0, 3}));
  EXPECT_THAT(preprocessed({.window = {1, 4}, .taper = Taper::hann}, Values(4, 1)), near({0, 0.75, 0.75, 0}));
  EXPECT_THAT(preprocessed({.window = {9, 1}, .taper = Taper::tukey}, Values(9, 1)),
              near({0, 0.5, 1, 1, 1, 1, 1, 0.5, 0}));
  EXPECT_THAT(preprocessed({.window = {1, 3}, .taper = Taper::tukey, .tukey_share = 0}, Values(3, 1)), near({1, 1, 1}));
  EXPECT_THAT(preprocessed({.window = {2, 3}, .remove_mean = true, .taper = Taper::hamming}, {1, 2, 3, 4, 5, 9}),
              near({-3 * 0.0064, -2 * 0.08, -0.0064, 0, 0.08, 5 * 0.0064}));
}

std::set<std::pair<int, int>> places(const Origins& origins, std::uint64_t count) {
  std::set<std::pair<int, int>> found;
  for (std::uint64_t index = 0; index < count; ++index) found.emplace(origins[index].row, origins[index].column);
  return found;
}

TEST(Origins, TheGridRunsAlongItsRowsAndTheTableWrapsRound) {
  const Origins origins(request_of("extract/f64/2353x1430").problem, Placement::table, 1);
  const std::vector<std::array<int, 3>> rows{{42, 0, 1344}, {43, 32, 0}, {3095, 2272, 1344}, {3097, 0, 32}};
  for (const auto& [number, row, column] : rows) {
    const auto origin = origins[static_cast<std::uint64_t>(number)];
    EXPECT_EQ(std::pair(origin.row, origin.column), std::pair(row, column)) << number;
  }
}

TEST(Origins, EdgesPairEveryRowWithEveryColumn) {
  const auto found = places(Origins({.image = {100, 50}, .window = {20, 10}}, Placement::edges, 1), 225);
  for (const int row : {Limits::min(), -20, -19, -10, -1, 0, 80, 81, 90, 99, 100, Limits::max()}) {
    for (const int column : {Limits::min(), -10, -9, -5, -1, 0, 40, 41, 45, 49, 50, Limits::max()}) {
      EXPECT_TRUE(found.contains({row, column})) << row << " " << column;
    }
  }
}

TEST(Origins, RandomOnesReachJustOutsideBothEdges) {
  const Problem problem{.image = {4, 3}, .window = {2, 1}};
  const auto found = places(Origins(problem, Placement::random, 1), 1000);
  EXPECT_EQ(found.size(), 7U * 5);
  EXPECT_EQ(*found.begin(), std::pair(-2, -1));
  EXPECT_EQ(*found.rbegin(), std::pair(4, 3));
  EXPECT_NE(places(Origins(problem, Placement::random, 1), 5), places(Origins(problem, Placement::random, 2), 5));
}

Values drawn(Problem problem, Seed seed = 1) {
  problem.image = problem.window = {256, 256};
  HostImage image(problem);
  image.draw_distinct(seed);
  Values pixels(problem.window.area());
  reference_pixels(problem, image.bytes().data(), {}, pixels);
  return pixels;
}

TEST(HostImage, PixelsDifferAsFarAsTheirTypeAllowsAndFollowTheSeed) {
  for (const auto pixel : {Pixel::u8, Pixel::u16, Pixel::f32, Pixel::f64}) {
    const Problem problem{.pixel = pixel, .remove_mean = true};
    auto pixels = drawn(problem);
    EXPECT_EQ(pixels, drawn(problem));
    EXPECT_NE(pixels, drawn(problem, 2));
    EXPECT_FALSE(std::equal(pixels.begin(), pixels.begin() + 256, pixels.begin() + 256));
    if (pixel == Pixel::u8) pixels.resize(256);
    EXPECT_EQ(std::set(pixels.begin(), pixels.end()).size(), pixels.size());
  }
}

TEST(HostImage, PlainFloatsIncludeSpecialValues) {
  for (const auto pixel : {Pixel::f32, Pixel::f64}) {
    const auto pixels = drawn({.pixel = pixel, .precision = Precision::f64});
    const auto has = [&](const auto& is_such) { return std::ranges::any_of(pixels, is_such); };
    EXPECT_TRUE(has([](double x) { return x == 0 && std::signbit(x); }));
    EXPECT_TRUE(has([](double x) { return std::isinf(x); }));
    EXPECT_TRUE(has([](double x) { return std::fpclassify(static_cast<float>(x)) == FP_SUBNORMAL; }));
    EXPECT_FALSE(has([](double x) { return std::isnan(x); }));
    EXPECT_EQ(has([](double x) { return std::fpclassify(x) == FP_SUBNORMAL; }), pixel == Pixel::f64);
    EXPECT_EQ(has([](double x) { return static_cast<float>(x) != x; }), pixel == Pixel::f64);
  }
}

/// Holds correct windows, which a test may corrupt before verifying them.
template <class Real>
struct Output {
  explicit Output(const std::string& id)
      : request(request_of(id)),
        image(request.problem),
        origins(request.problem, request.placement, 1),
        buffer(request.elements()) {
    image.draw_distinct(1);
    Values window(request.problem.window.area());
    auto next = buffer.values.begin();
    for (std::uint64_t index = 0; index < request.count; ++index) {
      reference_pixels(request.problem, image.bytes().data(), origins[index], window);
      next = std::ranges::copy(preprocessed(request.problem, window), next).out;
    }
  }

  [[nodiscard]] Verification verification() const { return verify_windows(request.problem, image, origins, buffer); }

  Request request;
  HostImage image;
  Origins origins;
  test::ArrayBuffer<Real> buffer;
};

TEST(ExtractionVerifier, CountsEveryWrongElementAndNamesTheFirst) {
  Output<double> output("extract/f64/400x400/step=10/pixel=u16");
  auto& values = output.buffer.values;
  ASSERT_GT(output.buffer.size_bytes(), verify_chunk_bytes);
  EXPECT_EQ(failures(output.verification().checks), Metrics{});
  const std::size_t first = 35 * 4096 + 2 * 64 + 5;
  for (const auto index : {first, first + 1, verify_chunk_bytes / sizeof(double), values.size() - 1})
    values[index] = -1;
  const auto verification = output.verification();
  EXPECT_EQ(verification.checks.at(0).value, 4);
  EXPECT_EQ(verification.observations.at("first_wrong_window"), "35, from row 10 and column 10");
  EXPECT_THAT(verification.observations.at("first_wrong_element"),
              testing::StartsWith("row 2 and column 5 is -1, not "));
}

TEST(ExtractionVerifier, APlainWindowMustMatchInItsLastBitAndTheSignOfZero) {
  Output<float> output("extract/f32/99x99/pixel=f64");
  auto& values = output.buffer.values;
  auto& zero = *std::ranges::find(values, 0.0F);
  auto& ordinary = *std::ranges::find_if(values, [](float x) { return std::isnormal(x); });
  zero = -zero;
  ordinary = std::nextafter(ordinary, 0.0F);
  EXPECT_EQ(output.verification().checks.at(0).value, 2);
}

TEST(ExtractionVerifier, APreprocessedWindowMayDifferOnlyByRounding) {
  const Metrics both{"element_error", "wrong_elements"};
  Output<float> output("extract/f32/99x99/pixel=u8/demean/taper=hann");
  const auto with_error = [&](float roundoffs) {
    output.buffer.values.back() = roundoffs * 0x1p-24F * 255;  // The taper makes a corner zero.
    return failures(output.verification().checks);
  };
  EXPECT_EQ(with_error(31), Metrics{});
  EXPECT_EQ(with_error(-33), both);
  EXPECT_EQ(with_error(std::numeric_limits<float>::quiet_NaN()), both);
}

TEST(ExtractionVerifier, DoublesThatPassedThroughAFloatFail) {
  Output<double> output("extract/f64/99x99/demean");
  EXPECT_EQ(failures(output.verification().checks), Metrics{});
  for (auto& value : output.buffer.values) value = static_cast<float>(value);
  EXPECT_TRUE(failures(output.verification().checks).contains("element_error"));
}

}  // namespace
}  // namespace gpuqual::windows
