#include "report/plot/plot.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "report/plot/scale.hpp"

namespace gpuqual {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;
using testing::Not;

Plot plot_of(std::vector<Scatter::Point> points, const std::string& text = "words") {
  Scatter scatter;
  scatter.heading = {text, text};
  scatter.x.title = text;
  scatter.y.title = text;
  scatter.series.push_back({text, Marker::circle, std::move(points)});
  return draw(scatter);
}

TEST(Scale, HoldsItsValuesAndAFewTicksWhateverTheirRange) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> exponent(-12, 12);
  for (int repetition = 0; repetition < 2000; ++repetition) {
    const double low = std::pow(10, exponent(random));
    const double high = repetition % 10 == 0 ? low : low * (1 + std::pow(10, exponent(random)));
    Scale scale(repetition % 3 != 0);
    scale.include(low);
    scale.include(high);
    auto values = scale.ticks(7);
    ASSERT_THAT(values.size(), AllOf(Ge(2U), Le(8U))) << low << " to " << high;
    values.insert(values.end(), {low, high});
    for (const double value : values) ASSERT_THAT(scale.share(value), AllOf(Ge(-1e-9), Le(1 + 1e-9)));
  }
}

TEST(Scale, TicksAreShort) {
  const std::map<double, std::string> rows{{0, "0"}, {0.02, "0.02"}, {2e4, "20k"}, {1e9, "1G"}, {1e-6, "1e-6"}};
  for (const auto& [value, text] : rows) EXPECT_EQ(tick_text(value), text);
}

TEST(Plot, LeavesOutWhatItsAxesCannotShow) {
  const auto svg = svg_file(plot_of({{1, 2, "shown"}, {2, NAN, "lost"}, {INFINITY, 1, "lost"}, {0, -1, "lost"}}));
  EXPECT_THAT(svg, HasSubstr("shown"));
  EXPECT_THAT(svg, Not(testing::ContainsRegex("lost|nan|inf")));
}

TEST(Plot, KeepsTextAsText) {
  const std::string text = "</text><script>\"&";
  EXPECT_THAT(svg_file(plot_of({{1, 2, text, text}}, text)),
              AllOf(HasSubstr("&lt;script&gt;"), Not(HasSubstr("<script"))));
}

TEST(Plot, WrapsALongLabelInsteadOfCuttingIt) {
  const auto svg = svg_file(draw(RowChart{
      .groups = {{.rows = {{.label = "2 · CUDA 13.0 with the cuFFT of CUDA 12.0, driver 580.178.04", .value = 1}}}}}));
  EXPECT_THAT(svg, AllOf(HasSubstr("580.178.04<"), Not(HasSubstr("..."))));
}

TEST(Plot, OfManyPointsStaysSmall) {
  std::vector<Scatter::Point> points(100'000);
  double size = 0;
  for (auto& point : points) point = {++size, 2 + std::sin(size), "case"};
  EXPECT_LT(svg_file(plot_of(points)).size(), 400'000U);
}

}  // namespace
}  // namespace gpuqual
