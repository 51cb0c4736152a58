#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "tests/workloads/windows/correlation/fixture.hpp"

namespace gpuqual::windows {
namespace {

using testing::Each;

std::vector<double> pixels_of(const CorrelationFixture& fixture, const std::vector<std::byte>& image, Origin origin,
                              Size size) {
  auto problem = fixture.problem;
  problem.window = size;
  problem.precision = Precision::f64;
  std::vector<double> pixels(size.area());
  reference_pixels(problem, image.data(), origin, pixels);
  return pixels;
}

TEST(Particles, DependOnTheSeedButNotThePitchAndLeavePaddingUntouched) {
  const CorrelationFixture packed({.image = {40, 300}});
  auto padded = packed.problem;
  padded.pitch_bytes = 303;
  std::vector first(std::size_t{40} * 303, std::byte{0xab});
  auto second = first;
  draw_pair(padded, usual_flow, 1, first, second);
  for (std::size_t row = 0; row < 40; ++row) {
    const auto line = std::span(second).subspan(row * 303, 303);
    EXPECT_TRUE(std::ranges::equal(line.first(300), std::span(packed.second).subspan(row * 300, 300)));
    EXPECT_THAT(std::vector(line.begin() + 300, line.end()), Each(std::byte{0xab}));
  }
  EXPECT_NE(CorrelationFixture(packed.problem, usual_flow, 2).first, packed.first);
}

// The images span several tiles, which are drawn separately.
TEST(Particles, MoveByTheShiftApartFromSensorNoise) {
  const CorrelationFixture fixture({.pixel = Pixel::f64, .image = {100, 600}}, {.dx = 7, .dy = -3});
  const auto before = pixels_of(fixture, fixture.first, {3, 0}, {97, 593});
  const auto after = pixels_of(fixture, fixture.second, {0, 7}, {97, 593});
  EXPECT_THAT(after, testing::Pointwise(testing::DoubleNear(0.008), before));
}

TEST(Particles, UseTheRangeOfEachPixelType) {
  const auto drawn = [](Pixel pixel) {
    const CorrelationFixture fixture({.pixel = pixel, .image = {32, 32}});
    return pixels_of(fixture, fixture.first, {}, {32, 32});
  };
  EXPECT_GT(std::ranges::max(drawn(Pixel::u8)), 128);
  EXPECT_GT(std::ranges::max(drawn(Pixel::u16)), 32768);
  const auto has_fraction = [](double value) { return value != std::floor(value); };
  EXPECT_GT(std::ranges::count_if(drawn(Pixel::f32), has_fraction), 1000);
  const auto needs_double = [](double value) { return value != static_cast<float>(value); };
  EXPECT_GT(std::ranges::count_if(drawn(Pixel::f64), needs_double), 1000);
}

TEST(Particles, RejectAnInvalidShiftOrAShortBuffer) {
  const Problem problem{.image = {32, 32}};
  EXPECT_THROW(CorrelationFixture(problem, {.dx = std::nan("")}), UsageError);
  EXPECT_THROW(CorrelationFixture(problem, {.dy = -1e30}), UsageError);
  std::vector<std::byte> image(problem.image.area() - 1);
  EXPECT_THROW(draw_pair(problem, {}, 1, image, image), Error);
}

TEST(Scenes, PatchesHaveBlankWindowsAndWithFloatsOnesThatAreNotFinite) {
  for (const auto pixel : {Pixel::u8, Pixel::u16, Pixel::f32, Pixel::f64}) {
    const CorrelationFixture fixture({.pixel = pixel, .image = {256, 256}}, {.scene = Scene::patches});
    EXPECT_GT(fixture.counted("blank"), 30);
    EXPECT_GT(fixture.counted("found"), 30);
    EXPECT_EQ(fixture.counted("not_finite") > 0, pixel >= Pixel::f32);
  }
}

TEST(Scenes, NoisePutsPeaksOnTheBorderAndLeavesFewInDoubt) {
  const CorrelationFixture fixture({.image = {400, 400}}, {.scene = Scene::noise});
  EXPECT_GT(fixture.counted("on_border"), 30);
  EXPECT_GT(fixture.counted("found"), 400);
  EXPECT_LT(fixture.counted("doubtful"), 15);
}

TEST(Scenes, RepeatingTiesEveryWindowEvenInDouble) {
  const CorrelationFixture fixture({.pixel = Pixel::f64, .image = {96, 96}, .precision = Precision::f64},
                                   {Scene::repeating, 2.3, 1});
  EXPECT_EQ(fixture.counted("tied"), fixture.vectors.size());
}

}  // namespace
}  // namespace gpuqual::windows
