#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>

#include "tests/workloads/windows/correlation/random_fixture.hpp"

namespace gpuqual::windows {
namespace {

using testing::AllOf;
using testing::Each;
using testing::Field;
using testing::Gt;
using testing::IsEmpty;
using testing::Lt;
using testing::Optional;

TEST(FftwCorrelator, PassesInEverySceneWhateverTheOptions) {
  for (const auto scene : {Scene::particles, Scene::patches, Scene::noise, Scene::repeating}) {
    for (Seed seed = 0; seed < 150; ++seed) {
      EXPECT_THAT(random_fixture(scene, seed).failures(), IsEmpty()) << static_cast<int>(scene) << ", seed " << seed;
    }
  }
}

TEST(FftwCorrelator, PassesWithMeasuredPlansAndTheErrorBoundIsNotLoose) {
  for (const bool remove_mean : {false, true}) {
    const CorrelationFixture fixture({.image = {900, 900}, .window = {32, 32}, .remove_mean = remove_mean});
    EXPECT_THAT(fixture.failures(), IsEmpty());
    EXPECT_THAT(fixture.checked("height_error"), Optional(AllOf(Gt(0.01), Lt(0.3))));
    EXPECT_THAT(fixture.checked("shift_rms"), Optional(Lt(0.05)));
    EXPECT_EQ(fixture.counted("doubtful"), 0);
  }
}

TEST(FftwCorrelator, RecoversTheShiftOfAWindowThatIsTheWholeImage) {
  const CorrelationFixture fixture({.image = {301, 353}, .window = {301, 353}});
  EXPECT_THAT(fixture.failures(), IsEmpty());
  EXPECT_THAT(fixture.checked("shift_rms"), Optional(Lt(0.03)));
}

TEST(FftwCorrelator, PassesOnAlmostEmptyWindowsWhoseMeanIsRoundedOneWay) {
  CorrelationFixture fixture({.pixel = Pixel::f64,
                              .image = {120, 120},
                              .window = {120, 120},
                              .remove_mean = true,
                              .taper = Taper::hann,
                              .precision = Precision::f64});
  fixture.origins.clear();
  for (int column = 60; column < 120; ++column) fixture.origins.push_back({.row = 119, .column = column});
  fixture.correlate(fixture.problem);
  EXPECT_THAT(fixture.failures(), IsEmpty());
}

TEST(FftwCorrelator, FindsNoVectorInAPlaneThatIsAllBorder) {
  for (const Size window : {Size{1, 9}, Size{2, 9}, Size{9, 2}, Size{2, 2}}) {
    const CorrelationFixture fixture({.pixel = Pixel::f32, .image = {40, 40}, .window = window, .taper = Taper::hann});
    EXPECT_THAT(fixture.vectors, Each(Field(&Vector::status, Status::on_border)));
    EXPECT_THAT(fixture.failures(), IsEmpty());
  }
}

TEST(FftwCorrelator, ReportsACorrelationThatOverflows) {
  CorrelationFixture fixture({.pixel = Pixel::f32, .image = {32, 32}}, {.scene = Scene::noise});
  constexpr float huge = 1e20F;
  for (auto* image : {&fixture.first, &fixture.second}) std::memcpy(image->data(), &huge, sizeof huge);
  fixture.correlate(fixture.problem);
  EXPECT_EQ(fixture.vectors.at(0).status, Status::not_finite);
  EXPECT_THAT(fixture.failures(), IsEmpty());
}

TEST(FftwCorrelator, RejectsTooFewVectors) {
  CorrelationFixture fixture({.image = {64, 64}});
  fixture.vectors.pop_back();
  FftwCorrelator correlator(fixture.problem);
  EXPECT_THROW(correlator.correlate(fixture.first.data(), fixture.second.data(), fixture.origins, fixture.vectors),
               UsageError);
}

TEST(ShiftRms, IsOnlyAnObservationWhereTheMethodCannotMeetItsTolerance) {
  const CorrelationFixture fixture({.image = {400, 400}, .window = {16, 16}});
  EXPECT_EQ(fixture.checked("shift_rms"), std::nullopt);
  EXPECT_GT(std::stod(fixture.verification().observations.at("shift_rms")), 0.05);
  EXPECT_THAT(fixture.failures(), IsEmpty());
}

TEST(ShiftRms, DoesNotTakeOverlappingWindowsForALargeSample) {
  const CorrelationFixture fixture({.image = {56, 56}, .window = {32, 32}, .step = {1, 1}});
  EXPECT_EQ(fixture.checked("shift_rms"), std::nullopt);
}

TEST(ShiftRms, LeavesOutWindowsOverTheEdge) {
  CorrelationFixture fixture({.image = {256, 256}, .window = {64, 64}, .step = {64, 64}});
  const auto inside = fixture.checked("shift_rms");
  ASSERT_TRUE(inside);
  fixture.origins.insert(fixture.origins.end(), {{-1, 0}, {0, -1}, {193, 0}, {0, 193}});
  fixture.correlate(fixture.problem);
  EXPECT_EQ(fixture.checked("shift_rms"), inside);
}

}  // namespace
}  // namespace gpuqual::windows
