#include "workloads/windows/reference/correlation/window_check.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "workloads/windows/kernels/peak.hpp"
#include "workloads/windows/reference/correlation/tolerances.hpp"

namespace gpuqual::windows {
namespace {

/// A 9x9 plane whose values each test sets, with an error bound of 10^-5.
class SyntheticPlane : public testing::Test {
 protected:
  static constexpr int side = 9;
  static constexpr double error = 1e-5;
  static constexpr double tolerance_px = tolerances::displacement_px(Precision::f32);

  double& at(int dx, int dy) { return values_.at(static_cast<unsigned>((dy + side / 2) * side + dx + side / 2)); }

  [[nodiscard]] WindowCheck window_check(const Vector& vector) const {
    return check_window({.size = {side, side}, .values = values_, .error = error}, vector, tolerance_px);
  }

  [[nodiscard]] bool accepts(const Vector& vector) const {
    const auto found = window_check(vector);
    return !found.wrong_status && found.displacement_error_px <= tolerance_px &&
           found.height_error <= tolerances::height_error;
  }

 private:
  std::vector<double> values_ = std::vector<double>(std::size_t{side} * side, 1);
};

TEST_F(SyntheticPlane, AClearPeakAllowsOneAnswer) {
  at(1, -2) = 4;
  at(2, -2) = 2;
  EXPECT_TRUE(accepts({1 + 1.0 / 6, -2, 4}));
  EXPECT_FALSE(accepts({1 + 1.0 / 6 + 1.002e-3, -2, 4}));
  EXPECT_FALSE(accepts({1 + 1.0 / 6, -2, 4 + 1.1 * error}));
  EXPECT_FALSE(accepts(no_vector(Status::on_border)));
  EXPECT_FALSE(window_check({}).tied || window_check({}).doubtful);
}

TEST_F(SyntheticPlane, EitherOfTwoNearEqualPeaksPassesWithItsOwnFitAndHeight) {
  at(-2, -2) = 4;
  at(2, 2) = 4 - 1.9 * error;
  at(3, 2) = 2;
  EXPECT_TRUE(accepts({-2, -2, 4}));
  EXPECT_TRUE(accepts({2 + 1.0 / 6, 2, 4 - error}));
  EXPECT_FALSE(accepts({2, 2, 4 - error}));
  EXPECT_FALSE(accepts({2 + 1.0 / 6, 2, 4}));
  EXPECT_FALSE(accepts({0, 0, 4}));
  EXPECT_TRUE(window_check({}).tied && window_check({}).doubtful);
}

TEST_F(SyntheticPlane, APeakThatRoundingCannotRaiseToTheTopFails) {
  at(-2, -2) = 4;
  at(2, 2) = 4 - 2.1 * error;
  EXPECT_FALSE(accepts({2, 2, at(2, 2)}));
}

TEST_F(SyntheticPlane, ATieWithTheBorderAllowsEitherStatus) {
  at(1, 1) = 4;
  for (const double lead : {-error, error}) {
    at(4, 0) = 4 + lead;
    EXPECT_TRUE(accepts({1, 1, 4}));
    EXPECT_TRUE(accepts(no_vector(Status::on_border)));
    EXPECT_FALSE(accepts({4, 0, 4}));
  }
  at(4, 0) = 5;
  EXPECT_TRUE(window_check({1, 1, 4}).wrong_status);
}

TEST_F(SyntheticPlane, ANeighbourWithinRoundingOfZeroAllowsEitherFitAndNothingBetween) {
  at(0, 0) = 4;
  at(0, 1) = 2;
  for (const double left : {-error / 2, error / 2}) {
    at(-1, 0) = left;
    EXPECT_TRUE(accepts({1.0 / 14, 0.1, 4}));
    EXPECT_TRUE(accepts({0.45, 1.0 / 6, 4}));
    EXPECT_FALSE(accepts({0.25, 1.0 / 6, 4}));
    EXPECT_FALSE(accepts({1.0 / 14, 1.0 / 6, 4}));
    EXPECT_FALSE(accepts({0.51, 1.0 / 6, 4}));
    EXPECT_TRUE(window_check({}).doubtful);
  }
  at(-1, 0) = -2 * error;
  EXPECT_FALSE(accepts({0.45, 1.0 / 6, 4}));
}

TEST_F(SyntheticPlane, AFlatPeakWidensOnlyItsFlatAxis) {
  at(0, 0) = 4;
  at(-1, 0) = at(1, 0) = 4 - 10 * error;
  EXPECT_TRUE(accepts({0.09, 0, 4}));
  EXPECT_FALSE(accepts({0.11, 0, 4}));
  EXPECT_FALSE(accepts({0, 2e-3, 4}));
}

TEST_F(SyntheticPlane, AConstantPlaneStillBoundsTheVectorAndItsHeight) {
  EXPECT_TRUE(accepts(no_vector(Status::on_border)));
  EXPECT_TRUE(accepts({-3.4, 2.2, 1}));
  EXPECT_FALSE(accepts({-3.6, 2.2, 1}));
  EXPECT_FALSE(accepts({0, 0, 1.001}));
  EXPECT_FALSE(accepts({NAN, 0, 1}));
  EXPECT_FALSE(accepts({0, 0, NAN}));
  EXPECT_FALSE(accepts(no_vector(Status::blank)));
  EXPECT_FALSE(accepts(no_vector(Status::not_finite)));
}

}  // namespace
}  // namespace gpuqual::windows
