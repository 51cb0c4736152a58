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

Trial patchy() { return Trial({.pixel = Pixel::f32, .image = {160, 160}, .window = {16, 16}}, {Scene::patches, 1, 1}); }

Vector& first_with(Trial& trial, Status status) {
  return trial.vectors.at(
      static_cast<std::size_t>(std::ranges::find(trial.vectors, status, &Vector::status) - trial.vectors.begin()));
}

template <class Spoil>
std::vector<std::string> failures_if(const Spoil& spoil) {
  Trial trial(usual);
  std::ranges::for_each(trial.vectors, spoil);
  return trial.failures();
}

TEST(PivDefects, NoneIsFoundInTheTrialsThatTheOthersSpoil) {
  EXPECT_THAT(Trial(usual).failures(), IsEmpty());
  EXPECT_THAT(patchy().failures(), IsEmpty());
}

TEST(PivDefects, SwappedAxesAWrongSignAndWholePixelsFailBothWays) {
  const auto both = ElementsAre("displacement_error", "shift_rms");
  EXPECT_THAT(failures_if([](Vector& vector) { std::swap(vector.dx, vector.dy); }), both);
  EXPECT_THAT(failures_if([](Vector& vector) { vector.dx = -vector.dx; }), both);
  EXPECT_THAT(failures_if([](Vector& vector) { vector.dy = -vector.dy; }), both);
  EXPECT_THAT(failures_if([](Vector& vector) { vector.dy = std::round(vector.dy); }), both);
}

TEST(PivDefects, AParabolaInPlaceOfTheGaussianFails) {
  Trial trial(usual);
  trial.answer_by([](const Plane& plane) {
    const auto peak = peak_of(plane);
    const double left = plane.values[peak] - plane.values[peak - 1];
    const double right = plane.values[peak] - plane.values[peak + 1];
    auto vector = vector_of(plane);
    vector.dx = lag_at(plane, peak).dx + (left - right) / (left + right) / 2;
    return vector;
  });
  EXPECT_THAT(trial.failures(), Contains("displacement_error"));
}

TEST(PivDefects, TwoThousandthsOfAPixelInOneWindowOfThousandsFailAndAreLocated) {
  Trial trial({.image = {408, 408}, .window = {16, 16}, .step = {8, 8}, .usual_count = 1000});
  ASSERT_EQ(trial.vectors.size(), 2500);
  trial.vectors[1234].dy += 2e-3;
  EXPECT_THAT(trial.failures(), ElementsAre("displacement_error"));
  EXPECT_THAT(trial.verdict().observations.at("first_wrong_window"), StartsWith("1234 at row 192, column 272 is"));
}

TEST(PivDefects, AWrongHeightFails) {
  for (const double factor : {1 + 1e-5, 64.0 * 64, -1.0, std::nan("")}) {
    EXPECT_THAT(failures_if([&](Vector& vector) { vector.height *= factor; }), ElementsAre("height_error")) << factor;
  }
}

TEST(PivDefects, TheLastHighPeakInPlaceOfTheHighestFails) {
  Trial trial(usual, {.scene = Scene::noise});
  trial.answer_by([](const Plane& plane) {
    auto index = plane.values.size() - 1;
    while (plane.values[index] < 0.999 * plane.values[peak_of(plane)]) --index;
    if (lag_at(plane, index).on_border) return vector_of(plane);
    const auto fit = fits_at(plane, index).called_for;
    return Vector{fit.dx.value, fit.dy.value, plane.values[index], Status::found};
  });
  EXPECT_THAT(trial.failures(), Contains("displacement_error"));
}

TEST(PivDefects, EveryStatusInPlaceOfAnotherFails) {
  auto trial = patchy();
  const auto right = trial.vectors;
  const auto statuses = {Status::found, Status::blank, Status::not_finite, Status::on_border};
  for (const auto status : statuses) {
    for (const auto claimed : statuses) {
      if (claimed == status) continue;
      trial.vectors = right;
      first_with(trial, status) = claimed == Status::found ? Vector{0, 0, 0, claimed} : no_vector(claimed);
      EXPECT_THAT(trial.failures(), ElementsAre("wrong_status"))
          << static_cast<int>(claimed) << " for " << static_cast<int>(status);
    }
  }
}

TEST(PivDefects, AnUnwrittenVectorFailsWhateverItsStatusShouldBe) {
  for (const auto status : {Status::found, Status::blank, Status::not_finite}) {
    auto trial = patchy();
    std::memset(&first_with(trial, status), 0xff, sizeof(Vector));
    EXPECT_THAT(trial.failures(), ElementsAre("wrong_status"));
  }
}

TEST(PivDefects, ANumberWithoutAVectorFailsAndSoDoesAVectorWithoutANumber) {
  for (const auto field : {&Vector::dx, &Vector::dy, &Vector::height}) {
    auto trial = patchy();
    first_with(trial, Status::blank).*field = 0;
    EXPECT_THAT(trial.failures(), ElementsAre("no_vector_not_nan"));
    trial = patchy();
    first_with(trial, Status::found).*field = std::nan("");
    EXPECT_THAT(trial.failures(), ElementsAre(field == &Vector::height ? "height_error" : "displacement_error"));
  }
}

TEST(PivDefects, AMissingStepOfThePreparationFails) {
  auto prepared = usual;
  prepared.remove_mean = true;
  prepared.taper = Taper::hann;
  Trial trial(prepared);
  auto spoilt = std::vector(3, prepared);
  spoilt[0].remove_mean = false;
  spoilt[1].taper = Taper::none;
  spoilt[2].taper = Taper::hamming;
  for (const auto& problem : spoilt) {
    trial.correlate(problem);
    EXPECT_THAT(trial.failures(), testing::IsSupersetOf({"displacement_error", "height_error"}));
  }
}

TEST(PivDefects, SinglePrecisionInADoubleCaseFails) {
  Trial trial(usual);
  trial.problem.precision = Precision::f64;
  EXPECT_THAT(trial.failures(), ElementsAre("displacement_error", "height_error"));
}

TEST(PivDefects, RightVectorsOfEmptyImagesFail) {
  Trial trial({.image = {16, 16}, .window = {16, 16}});
  std::ranges::fill(trial.second, std::byte{0});
  trial.correlate(trial.problem);
  EXPECT_THAT(trial.failures(), ElementsAre("featureless_windows"));
}

TEST(PivDefects, RightVectorsOfImagesThatDoNotShowTheShiftFail) {
  Trial trial(usual, {.dx = 2.3, .dy = -1.7});
  trial.flow = usual_flow;
  EXPECT_THAT(trial.failures(), ElementsAre("shift_rms"));

  trial = Trial({.image = {160, 160}, .window = {16, 16}}, {.scene = Scene::noise});
  trial.flow = usual_flow;
  EXPECT_THAT(trial.failures(), Contains("untracked_share"));
}

TEST(PivDefects, ParticleImagesThatLeaveThePeakOpenFail) {
  Trial trial(usual, {Scene::repeating, usual_flow.dx, usual_flow.dy});
  trial.flow = usual_flow;
  EXPECT_THAT(trial.failures(), Contains("doubtful_inside"));
}

TEST(PivDefects, MissingVectorsAreAnError) {
  Trial trial(usual);
  trial.vectors.pop_back();
  EXPECT_THROW((void)trial.verdict(), Error);
  trial.vectors.clear();
  trial.origins.clear();
  EXPECT_THROW((void)trial.verdict(), Error);
}

}  // namespace
}  // namespace gpuqual::windows
