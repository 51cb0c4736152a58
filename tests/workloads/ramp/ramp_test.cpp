#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "gpu/memory_space.hpp"
#include "tests/support/described.hpp"
#include "workloads/ramp/reference/convolution.hpp"
#include "workloads/ramp/reference/verify.hpp"

namespace gpuqual::ramp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Gives the weight of input column `from` in output column `to`.
using Taps = std::function<double(std::int64_t from, std::int64_t to)>;

Taps true_taps(double spacing = 1) {
  return [=](std::int64_t from, std::int64_t to) {
    return tap_at(static_cast<std::uint64_t>(std::abs(from - to)), spacing);
  };
}

/// Holds the output of a direct convolution, which a test may corrupt before verifying it.
class FilterFixture {
 public:
  explicit FilterFixture(Projections projections, const Taps& taps = true_taps())
      : projections_(std::move(projections)), output_(space_, elements() * sizeof(float)) {
    BlockBuffer input(space_, output_.size_bytes());
    write_projections(projections_, input);
    const auto width = static_cast<std::int64_t>(projections_.problem.shape[1]);
    for (std::int64_t at = 0; at < std::ssize(values()); ++at) {
      double sum = 0;
      for (std::int64_t from = 0; from < width; ++from)
        sum += taps(from, at % width) * input.as<float>()[at / width * width + from];
      output_.as<float>()[at] = static_cast<float>(sum);
    }
  }

  [[nodiscard]] std::span<float> values() const { return {output_.as<float>(), elements()}; }
  [[nodiscard]] Verification verification() const { return verify_filtered(projections_, output_); }
  [[nodiscard]] bool passes() const { return std::ranges::all_of(verification().checks, gpuqual::passes); }

 private:
  [[nodiscard]] std::size_t elements() const { return projections_.problem.shape[0] * projections_.problem.shape[1]; }

  Projections projections_;
  HostSpace space_;
  BlockBuffer output_;
};

Projections rows_of_width(std::uint64_t width, double spacing = 1) {
  return {.problem = {.shape = {5, width}, .spacing = spacing}, .seed = width};
}

TEST(RampVerifier, PassesTheDefinitionAtEveryWidth) {
  for (const std::uint64_t width : {1, 2, 3, 64, 127, 128, 129, 300}) {
    EXPECT_TRUE(FilterFixture(rows_of_width(width)).passes()) << width;
    EXPECT_TRUE(FilterFixture(rows_of_width(width, 0.462), true_taps(0.462)).passes()) << width;
  }
}

TEST(RampVerifier, TheDefinitionGivesThePublishedValue) {
  FilterFixture fixture({.problem = {.shape = {1, 64}}, .data = Data::tens});
  EXPECT_NEAR(fixture.values()[3], 0.132652, 1e-6);
  EXPECT_TRUE(fixture.passes());
  fixture.values()[3] += 2e-6F;
  const auto checks = fixture.verification().checks;
  EXPECT_EQ(checks.back().metric, "rtk_value");
  EXPECT_FALSE(passes(checks.back()));
}

TEST(RampVerifier, CatchesTheUsualMistakes) {
  constexpr std::int64_t width = 300;
  const auto taps = true_taps();
  const auto wrapping_at = [&](std::int64_t length) {
    return [&, length](std::int64_t from, std::int64_t to) {
      return taps(0, std::min(std::abs(from - to), length - std::abs(from - to)));
    };
  };
  EXPECT_TRUE(FilterFixture(rows_of_width(width), wrapping_at(2 * width)).passes());
  EXPECT_FALSE(FilterFixture(rows_of_width(width), wrapping_at(width)).passes()) << "no padding";
  EXPECT_FALSE(FilterFixture(rows_of_width(width), wrapping_at(3 * width / 2)).passes()) << "too little padding";
  EXPECT_FALSE(FilterFixture(rows_of_width(width),
                             [&](auto from, auto to) { return std::abs(from - to) > 200 ? 0 : taps(from, to); })
                   .passes())
      << "a short ramp";
  EXPECT_FALSE(FilterFixture(rows_of_width(width), [&](auto from, auto to) { return taps(from, to + 1); }).passes())
      << "a shift";
  EXPECT_FALSE(FilterFixture(rows_of_width(width, 0.4623), true_taps(0.462)).passes()) << "another spacing";
}

TEST(RampVerifier, NamesAnElementThatWasNotWritten) {
  const FilterFixture fixture(rows_of_width(64));
  fixture.values().back() = std::numeric_limits<float>::quiet_NaN();
  EXPECT_FALSE(fixture.passes());
  EXPECT_THAT(fixture.verification().observations["diagnosis"], HasSubstr("column 63 of row 4 is not finite"));
}

TEST(Padding, OneMoreRowDoublesTheSizeOnlyWithFactorTwo) {
  const auto padded = [](std::uint64_t rows, std::uint64_t factor) {
    return transform_shape({.shape = {3, rows, 4000}, .method = Method::padded, .greatest_factor = factor});
  };
  EXPECT_THAT(padded(2048, 2), ElementsAre(3, 2048, 8192));
  EXPECT_THAT(padded(2049, 2), ElementsAre(3, 4096, 8192));
  EXPECT_THAT(padded(2049, 7), ElementsAre(3, 2058, 8000));
  EXPECT_THAT(padded(2059, 13), ElementsAre(3, 2079, 8000));
  EXPECT_THAT(transform_shape({.shape = {2049, 4001}}), ElementsAre(8064));
}

TEST(Family, MethodsShareAProblemAndABaseline) {
  const auto padded = describe("ramp/f32/9x64/impl=padded/spacing=0.50/factor=7");
  const auto rows = describe("ramp/f32/9x64/budget=100000/spacing=0.5/impl=rows");
  EXPECT_EQ(padded.id, "ramp/f32/9x64/factor=7/spacing=0.5/impl=padded");
  EXPECT_EQ(padded.problem, rows.problem);
  EXPECT_EQ(padded.baseline, rows.baseline);
  EXPECT_FALSE(describe(rows.baseline).on_gpu);
  EXPECT_EQ(padded.flops, rows.flops);
}

TEST(Family, AnInvalidIdIsReportedWithItsCause) {
  for (const auto& [id, words] :
       std::vector<std::pair<std::string, const char*>>{{"64", "rows and a width"},
                                                        {"2x32769", "at most 32768"},
                                                        {"9x64/spacing=0", "spacing"},
                                                        {"9x64/spacing=m1", "spacing"},
                                                        {"9x64/factor=7", "only for impl=padded"},
                                                        {"9x64/factor=5/impl=padded", "2, 7, 13"},
                                                        {"9x64/budget=4127", "at least 4128"},
                                                        {"9x64/budget=99999/impl=fftw", "only for impl=rows"}}) {
    EXPECT_THAT([id = id] { describe("ramp/f32/" + id); }, ThrowsMessage<UsageError>(HasSubstr(words))) << id;
  }
}

}  // namespace
}  // namespace gpuqual::ramp
