#include <gmock/gmock.h>

#include <cmath>

#include "tests/workloads/windows/correlation/fixture.hpp"
#include "workloads/windows/kernels/host/problem.hpp"
#include "workloads/windows/kernels/peak.hpp"

namespace gpuqual::windows {
namespace {

using testing::DoubleNear;
using testing::NanSensitiveDoubleNear;
using testing::Pointwise;

// The values are from OpenPIV 0.27.1, with NumPy 2.4.6 and SciPy 1.17.1. a and b are the fixture's images as float64,
// and the overlap is the window less the step:
//
//   from openpiv import pyprocess as P
//   A, B = (P.sliding_window_array(x, window, overlap, backend='scipy') for x in (a, b))
//   if remove_mean: A, B = (x - x.mean(axis=(1, 2), keepdims=True) for x in (A, B))
//   planes = P.fft_correlate_images(A, B, 'circular', False, backend='scipy')
//   grid = P.get_field_shape(a.shape, window, overlap)
//   height = planes.max(axis=(1, 2))
//   dx, dy = P.correlation_to_displacement(planes, *grid, 'gaussian', backend='scipy')
//
// Without remove_mean, P.extended_search_area_piv(a, b, window, overlap, sig2noise_method=None, backend='scipy') gives
// the same dx and dy. OpenPIV marks a peak on the border by NaN.
void expect_openpiv(CorrelationFixture fixture, Size grid, const std::vector<Vector>& expected) {
  EXPECT_EQ(grid_of(fixture.problem).rows, grid.rows);
  EXPECT_EQ(grid_of(fixture.problem).columns, grid.columns);
  fixture.answer_by(vector_of);
  ASSERT_EQ(fixture.vectors.size(), expected.size());
  for (std::size_t index = 0; index < expected.size(); ++index) {
    SCOPED_TRACE(index);
    const auto& [dx, dy, height, status] = fixture.vectors[index];
    EXPECT_EQ(status, expected[index].status);
    EXPECT_THAT(dx, NanSensitiveDoubleNear(expected[index].dx, 1e-12));
    EXPECT_THAT(dy, NanSensitiveDoubleNear(expected[index].dy, 1e-12));
    if (status == Status::found) {
      EXPECT_NEAR(height / expected[index].height, 1, 1e-13);
    }
  }
}

TEST(CorrelationReference, FitsGaussiansAsOpenPivDoes) {
  expect_openpiv(CorrelationFixture({.image = {70, 100}, .window = {32, 32}, .step = {24, 24}}), {2, 3},
                 {{2.27735448336975, -1.59961392739646, 1111945},
                  {2.26108743957079, -1.59707402064845, 1208199},
                  {2.26453012016423, -1.61835740902694, 1009616},  // NOLINT(modernize-use-std-numbers)
                  {2.32973023552518, -1.60153361091508, 1216291},
                  {2.29726250495662, -1.58929642825657, 1228177},
                  {2.25657488931087, -1.60939569475097, 1169795}});
}

// The values of these planes are small enough for the 1e-7 that OpenPIV adds to affect the result.
TEST(CorrelationReference, AgreesWithOpenPivOnWindowsThatAreNotSquare) {
  const Problem problem{
      .pixel = Pixel::f64, .image = {35, 70}, .window = {16, 32}, .step = {16, 16}, .precision = Precision::f64};
  expect_openpiv(CorrelationFixture(problem), {2, 3},
                 {{2.26123713030567, -1.56349661555857, 8.41281818763855},
                  {2.26041955762681, -1.58046019995734, 9.46869454344675},
                  {2.22067508320068, -1.62541184257982, 8.62775273535233},
                  {2.2730297378821, -1.58462230982168, 8.5131270166434},
                  {2.18841488105219, -1.64774160842843, 9.51664556080075},
                  {2.19580720552337, -1.64433486810375, 10.5005434024583}});
}

// Every fit but the last is parabolic.
TEST(CorrelationReference, FitsParabolasAndRejectsTheBorderAsOpenPivDoes) {
  const Problem problem{.pixel = Pixel::u16, .image = {16, 32}, .window = {8, 8}, .step = {8, 8}, .remove_mean = true};
  const auto border = no_vector(Status::on_border);
  expect_openpiv(CorrelationFixture(problem, {.scene = Scene::noise}), {2, 4},
                 {{-2.9121340946142, 2.29974582154649, 4154974534.67188},
                  border,
                  {1.11381737423899, -2.42650882780411, 5797337446.71875},
                  border,
                  {-3.40493418389463, 0.882316681804846, 5579341169.375},
                  {-0.994347101330048, 0.255020382996938, 5855004752.60938},
                  {-3.01387829770437, -2.7679240857378, 8689235628.28125},
                  border});
}

/// `down` and `across` are from scipy.signal.windows in SciPy 1.17.1: hann(n), hamming(n) or tukey(n, share).
void expect_taper(Taper taper, double share, const std::vector<double>& down, const std::vector<double>& across) {
  const Size size{.rows = static_cast<int>(down.size()), .columns = static_cast<int>(across.size())};
  const Problem problem{.image = size, .window = size, .taper = taper, .tukey_share = share};
  auto table = down;
  table.insert(table.end(), across.begin(), across.end());
  EXPECT_THAT(taper_table(problem), Pointwise(DoubleNear(1e-15), table));

  std::vector<double> products;
  for (const double row_weight : down) {
    for (const double column_weight : across) products.push_back(row_weight * column_weight);
  }
  std::vector<double> window(products.size(), 1);
  Preprocessor(problem).apply(window);
  EXPECT_THAT(window, Pointwise(DoubleNear(1e-15), products));
}

TEST(Tapers, HannMatchesSciPy) {
  expect_taper(Taper::hann, 0.5,
               {0, 0.34549150281252633, 0.9045084971874737, 0.9045084971874737, 0.34549150281252633, 0},
               {0, 0.2499999999999999, 0.75, 1, 0.7500000000000002, 0.25000000000000033, 0});
  expect_taper(Taper::hann, 0.5, {1}, {0, 0});
}

TEST(Tapers, HammingMatchesSciPy) {
  constexpr double end = 0.08000000000000007;
  expect_taper(Taper::hamming, 0.5,
               {end, 0.3978521825875243, 0.9121478174124759, 0.9121478174124759, 0.3978521825875243, end},
               {end, 0.30999999999999994, 0.77, 1, 0.7700000000000002, 0.31000000000000033, end});
  expect_taper(Taper::hamming, 0.5, {end, end}, {1});
}

TEST(Tapers, TukeyMatchesSciPyForEveryAlpha) {
  expect_taper(Taper::tukey, 0.5, {0, 0.9045084971874737, 1, 1, 0.9045084971874735, 0},
               {0, 0.75, 1, 1, 1, 0.7499999999999999, 0});
  expect_taper(Taper::tukey, 0.9,
               {0, 0.41317591116653485, 0.9698463103929542, 0.9698463103929542, 0.41317591116653485, 0},
               {0, 0.3019601169804218, 0.8431208189343669, 1, 0.8431208189343667, 0.3019601169804218, 0});
  expect_taper(Taper::tukey, 0, {1, 1, 1, 1}, {1});
  expect_taper(Taper::tukey, 1, {1}, {0, 0.75, 0.7500000000000002, 0});
}

/// The sum over p of first(p) second(p + shift), from the definition.
double direct_sum(const CorrelationFixture& fixture, Origin origin, Lag lag) {
  const auto [rows, columns] = fixture.problem.window;
  const auto window_of = [&](const std::byte* image) {
    std::vector<double> window(fixture.problem.window.area());
    reference_pixels(fixture.problem, image, origin, window);
    Preprocessor(fixture.problem).apply(window);
    return window;
  };
  const auto first = window_of(fixture.first.data());
  const auto second = window_of(fixture.second.data());
  long double sum = 0;
  for (int at = 0; const long double pixel : first) {
    const int moved = (at / columns + lag.dy + rows) % rows * columns + (at % columns + lag.dx + columns) % columns;
    sum += pixel * second.at(static_cast<std::size_t>(moved));
    ++at;
  }
  return static_cast<double>(sum);
}

TEST(CorrelationReference, EqualsTheDirectSumWithinItsOwnBound) {
  for (const Size window : {Size{8, 8}, Size{7, 10}, Size{6, 9}, Size{13, 11}, Size{1, 5}, Size{4, 1}, Size{2, 2}}) {
    for (const bool preprocessed : {false, true}) {
      const CorrelationFixture fixture({.pixel = Pixel::f64,
                                        .image = {20, 20},
                                        .window = window,
                                        .remove_mean = preprocessed,
                                        .taper = preprocessed ? Taper::hamming : Taper::none,
                                        .precision = Precision::f64},
                                       {.scene = Scene::noise});
      const Origin origin{.row = 3, .column = 12};
      PlaneReference reference(fixture.problem);
      const auto plane = reference.correlate(fixture.images(), origin);
      ASSERT_EQ(plane.values.size(), window.area());
      EXPECT_LT(plane.error, 1e-12);
      for (std::size_t index = 0; index < plane.values.size(); ++index) {
        EXPECT_NEAR(plane.values[index], direct_sum(fixture, origin, lag_at(plane, index)), plane.error / 2);
      }
    }
  }
}

}  // namespace
}  // namespace gpuqual::windows
