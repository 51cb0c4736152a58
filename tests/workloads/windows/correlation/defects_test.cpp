#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "tests/workloads/windows/correlation/fixture.hpp"
#include "workloads/windows/kernels/peak.hpp"

namespace gpuqual::windows {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;

constexpr Problem usual{.image = {256, 320}, .window = {64, 64}, .step = {32, 32}};

CorrelationFixture patchy() {
  return CorrelationFixture({.pixel = Pixel::f32, .image = {160, 160}, .window = {16, 16}}, {Scene::patches, 1, 1});
}

Vector& first_with(CorrelationFixture& fixture, Status status) {
  return fixture.vectors.at(
      static_cast<std::size_t>(std::ranges::find(fixture.vectors, status, &Vector::status) - fixture.vectors.begin()));
}

template <class Corrupt>
std::vector<std::string> failures_if(const Corrupt& corrupt) {
  CorrelationFixture fixture(usual);
  std::ranges::for_each(fixture.vectors, corrupt);
  return fixture.failures();
}

TEST(CorrelationDefects, TheUncorruptedFixturesPass) {
  EXPECT_THAT(CorrelationFixture(usual).failures(), IsEmpty());
  EXPECT_THAT(patchy().failures(), IsEmpty());
}

TEST(CorrelationDefects, SwappedAxesAWrongSignAndWholePixelsFailBothChecks) {
  const auto both = ElementsAre("displacement_error", "shift_rms");
  EXPECT_THAT(failures_if([](Vector& vector) { std::swap(vector.dx, vector.dy); }), both);
  EXPECT_THAT(failures_if([](Vector& vector) { vector.dx = -vector.dx; }), both);
  EXPECT_THAT(failures_if([](Vector& vector) { vector.dy = -vector.dy; }), both);
  EXPECT_THAT(failures_if([](Vector& vector) { vector.dy = std::round(vector.dy); }), both);
}

TEST(CorrelationDefects, AParabolaInPlaceOfTheGaussianFails) {
  CorrelationFixture fixture(usual);
  fixture.answer_by([](const Plane& plane) {
    const auto peak = peak_of(plane);
    const double left = plane.values[peak] - plane.values[peak - 1];
    const double right = plane.values[peak] - plane.values[peak + 1];
    auto vector = vector_of(plane);
    vector.dx = lag_at(plane, peak).dx + (left - right) / (left + right) / 2;
    return vector;
  });
  EXPECT_THAT(fixture.failures(), Contains("displacement_error"));
}

TEST(CorrelationDefects, TwoThousandthsOfAPixelInOneWindowOfThousandsFailAndAreLocated) {
  CorrelationFixture fixture({.image = {408, 408}, .window = {16, 16}, .step = {8, 8}, .usual_count = 1000});
  ASSERT_EQ(fixture.vectors.size(), 2500);
  fixture.vectors[1234].dy += 2e-3;
  EXPECT_THAT(fixture.failures(), ElementsAre("displacement_error"));
  EXPECT_THAT(fixture.verification().observations.at("first_wrong_window"),
              StartsWith("1234 at row 192, column 272 is"));
}

TEST(CorrelationDefects, AWrongHeightFails) {
  for (const double factor : {1 + 1e-5, 64.0 * 64, -1.0, std::nan("")}) {
    EXPECT_THAT(failures_if([&](Vector& vector) { vector.height *= factor; }), ElementsAre("height_error")) << factor;
  }
}

TEST(CorrelationDefects, TheLastHighPeakInPlaceOfTheHighestFails) {
  CorrelationFixture fixture(usual, {.scene = Scene::noise});
  fixture.answer_by([](const Plane& plane) {
    auto index = plane.values.size() - 1;
    while (plane.values[index] < 0.999 * plane.values[peak_of(plane)]) --index;
    if (lag_at(plane, index).on_border) return vector_of(plane);
    const auto fit = fits_at(plane, index).primary;
    return Vector{fit.dx.value, fit.dy.value, plane.values[index], Status::found};
  });
  EXPECT_THAT(fixture.failures(), Contains("displacement_error"));
}

TEST(CorrelationDefects, EveryStatusInPlaceOfAnotherFails) {
  auto fixture = patchy();
  const auto right = fixture.vectors;
  const auto statuses = {Status::found, Status::blank, Status::not_finite, Status::on_border};
  for (const auto status : statuses) {
    for (const auto claimed : statuses) {
      if (claimed == status) continue;
      fixture.vectors = right;
      first_with(fixture, status) = claimed == Status::found ? Vector{0, 0, 0, claimed} : no_vector(claimed);
      EXPECT_THAT(fixture.failures(), ElementsAre("wrong_status"))
          << static_cast<int>(claimed) << " for " << static_cast<int>(status);
    }
  }
}

TEST(CorrelationDefects, AnUnwrittenVectorFailsWhateverItsStatusShouldBe) {
  for (const auto status : {Status::found, Status::blank, Status::not_finite}) {
    auto fixture = patchy();
    std::memset(&first_with(fixture, status), 0xff, sizeof(Vector));
    EXPECT_THAT(fixture.failures(), ElementsAre("wrong_status"));
  }
}

TEST(CorrelationDefects, NumbersMustBeNanExactlyWhenNoVectorIsFound) {
  for (const auto field : {&Vector::dx, &Vector::dy, &Vector::height}) {
    auto fixture = patchy();
    first_with(fixture, Status::blank).*field = 0;
    EXPECT_THAT(fixture.failures(), ElementsAre("no_vector_not_nan"));
    fixture = patchy();
    first_with(fixture, Status::found).*field = std::nan("");
    EXPECT_THAT(fixture.failures(), ElementsAre(field == &Vector::height ? "height_error" : "displacement_error"));
  }
}

TEST(CorrelationDefects, AMissingPreprocessingStepFails) {
  auto preprocessed = usual;
  preprocessed.remove_mean = true;
  preprocessed.taper = Taper::hann;
  CorrelationFixture fixture(preprocessed);
  auto wrong_problems = std::vector(3, preprocessed);
  wrong_problems[0].remove_mean = false;
  wrong_problems[1].taper = Taper::none;
  wrong_problems[2].taper = Taper::hamming;
  for (const auto& problem : wrong_problems) {
    fixture.correlate(problem);
    EXPECT_THAT(fixture.failures(), testing::IsSupersetOf({"displacement_error", "height_error"}));
  }
}

TEST(CorrelationDefects, SinglePrecisionInADoubleCaseFails) {
  CorrelationFixture fixture(usual);
  fixture.problem.precision = Precision::f64;
  EXPECT_THAT(fixture.failures(), ElementsAre("displacement_error", "height_error"));
}

TEST(CorrelationDefects, CorrectVectorsOfEmptyImagesFail) {
  CorrelationFixture fixture({.image = {16, 16}, .window = {16, 16}});
  std::ranges::fill(fixture.second, std::byte{0});
  fixture.correlate(fixture.problem);
  EXPECT_THAT(fixture.failures(), ElementsAre("featureless_windows"));
}

TEST(CorrelationDefects, CorrectVectorsOfImagesThatDoNotShowTheShiftFail) {
  CorrelationFixture fixture(usual, {.dx = 2.3, .dy = -1.7});
  fixture.flow = usual_flow;
  EXPECT_THAT(fixture.failures(), ElementsAre("shift_rms"));

  fixture = CorrelationFixture({.image = {160, 160}, .window = {16, 16}}, {.scene = Scene::noise});
  fixture.flow = usual_flow;
  EXPECT_THAT(fixture.failures(), Contains("untracked_share"));
}

TEST(CorrelationDefects, ParticleImagesWithAnAmbiguousPeakFail) {
  CorrelationFixture fixture(usual, {Scene::repeating, usual_flow.dx, usual_flow.dy});
  fixture.flow = usual_flow;
  EXPECT_THAT(fixture.failures(), Contains("doubtful_inside"));
}

TEST(CorrelationDefects, MissingVectorsAreAnError) {
  CorrelationFixture fixture(usual);
  fixture.vectors.pop_back();
  EXPECT_THROW((void)fixture.verification(), Error);
  fixture.vectors.clear();
  fixture.origins.clear();
  EXPECT_THROW((void)fixture.verification(), Error);
}

}  // namespace
}  // namespace gpuqual::windows
