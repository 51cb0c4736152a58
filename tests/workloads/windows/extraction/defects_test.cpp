#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include <stdexcept>
#include <utility>

#include "tests/workloads/windows/extraction/fixture.hpp"
#include "workloads/windows/cases/cases.hpp"
#include "workloads/windows/cases/cpu_extractor.hpp"
#include "workloads/windows/cases/fftw_correlator.hpp"
#include "workloads/windows/reference/extraction/verify.hpp"

namespace gpuqual::windows {
namespace {

enum class Defect : std::uint8_t {
  none,
  clipped_pixels_unwritten,
  table_right_for_one_line,
  stride_of_the_wrong_side,
  transposed,
  no_bounds_check,
  covers_64x64_only,
  spare_threads_write,
};

/// Plain f32 extraction on the host, written like a kernel with a thread for each pixel, and with one defect.
class DefectiveExtraction final : public ImageCase {
 public:
  DefectiveExtraction(const Request& request, const Description& description, Defect defect)
      : ImageCase(request, description), defect_(defect) {}

  void launch(Stream /*stream*/) override {
    auto threads = problem().window;
    if (has(Defect::covers_64x64_only)) threads = {std::min(threads.rows, 64), std::min(threads.columns, 64)};
    if (has(Defect::spare_threads_write)) threads.rows = (threads.rows + 15) / 16 * 16;
    for (std::uint64_t number = 0; number < request().count; ++number) {
      const auto origin = origin_of(number);
      for (int row = 0; row < threads.rows; ++row) {
        for (int column = 0; column < threads.columns; ++column) copy_pixel(number, origin, row, column);
      }
    }
  }

 private:
  [[nodiscard]] bool has(Defect defect) const { return defect_ == defect; }

  [[nodiscard]] Origin origin_of(std::uint64_t number) const {
    if (has(Defect::table_right_for_one_line)) number %= static_cast<std::uint64_t>(grid_of(problem()).columns);
    const auto* table = selection().origins;
    return table != nullptr ? table[number] : Origins(problem(), Placement::grid, 0)[number];
  }

  void copy_pixel(std::uint64_t number, Origin origin, std::int64_t row, std::int64_t column) {
    const auto [rows, columns] = problem().window;
    const auto y = origin.row + row;
    const auto x = origin.column + column;
    const bool inside = y >= 0 && y < problem().image.rows && x >= 0 && x < problem().image.columns;
    if (!inside && has(Defect::clipped_pixels_unwritten)) return;
    const auto* pixels = reinterpret_cast<const float*>(image(0));
    const auto pixel = inside || has(Defect::no_bounds_check) ? pixels[y * problem().image.columns + x] : 0;
    auto place = row * (has(Defect::stride_of_the_wrong_side) ? rows : columns) + column;
    if (has(Defect::transposed)) place = column * rows + row;
    with_windows([&](auto* windows) { (windows + number * problem().window.area())[place] = pixel; });
  }

  Defect defect_;
};

CheckResult run(Defect defect, const std::string& id) {
  const auto description = describe(id + "/impl=cpu");
  return check(
      {.description = description, .work = std::make_unique<DefectiveExtraction>(request_of(id), description, defect)});
}

bool runs_on_gpu(const std::string& suite, const std::string& id) {
  const auto wanted = describe(id);
  return wanted.on_gpu && std::ranges::count(cases_of(suite), wanted.id, &Description::id) == 1;
}

void expect_hidden(Defect defect, const std::string& options) {
  const auto result = run(defect, "extract/f32/150x131/" + options);
  EXPECT_TRUE(result.status.passed()) << options << ": " << result.status.reason;
}

/// Expects a case of the smoke suite to pass without the defect, and to fail the checks `by` with it.
CheckResult expect_revealed(Defect defect, const std::string& options, const Metrics& by = {"wrong_elements"}) {
  const auto id = "extract/f32/150x131/" + options;
  EXPECT_TRUE(runs_on_gpu("smoke", id)) << id;
  expect_hidden(Defect::none, options);
  auto result = run(defect, id);
  EXPECT_EQ(result.status.outcome, Outcome::failed) << id;
  EXPECT_EQ(failures(result.checks), by) << id;
  return result;
}

TEST(ExtractionDefects, UnwrittenClippedPixelsKeepTheirPoisonInWindowsOverAnEdge) {
  expect_hidden(Defect::clipped_pixels_unwritten, "window=12x20");
  const auto result = expect_revealed(Defect::clipped_pixels_unwritten, "window=12x20/origins=edges/count=225");
  EXPECT_THAT(result.observations.at("first_wrong_element"), testing::EndsWith("nan, not 0"));
}

TEST(ExtractionDefects, ATableThatIsCorrectForOneGridRowFailsAtTheFirstWindowOfTheNext) {
  expect_hidden(Defect::table_right_for_one_line, "window=31x33/step=17x13/origins=table/count=8");
  expect_revealed(Defect::table_right_for_one_line, "window=31x33/step=17x13/origins=table");
  const std::string job = "extract/f64/2353x1430/origins=table/count=44";
  EXPECT_TRUE(runs_on_gpu("standard", job));
  const auto result = run(Defect::table_right_for_one_line, "extract/f32/96x1430/origins=table/count=44");
  EXPECT_EQ(result.observations.at("first_wrong_window"), "43, from row 32 and column 0");
}

TEST(ExtractionDefects, AStrideOfTheWrongSideShowsOnlyInWindowsThatAreNotSquare) {
  expect_hidden(Defect::stride_of_the_wrong_side, "window=64");
  expect_revealed(Defect::stride_of_the_wrong_side, "window=31x33/step=17x13");
  expect_revealed(Defect::stride_of_the_wrong_side, "window=32x64/step=17x13");
}

TEST(ExtractionDefects, TransposedWindowsShowWhereverTheyHaveTwoRowsAndColumns) {
  expect_hidden(Defect::transposed, "window=1x64");
  expect_revealed(Defect::transposed, "window=128/step=17x13");
}

/// Transposed windows have a transposed correlation, so dx and dy are swapped.
class CorrelatesTransposed final : public ImageCase {
 public:
  using ImageCase::ImageCase;

  void launch(Stream /*stream*/) override {
    const Origins grid(problem(), Placement::grid, 0);
    FftwCorrelator correlator(problem());
    for (std::uint64_t number = 0; number < request().count; ++number) {
      auto& vector = vectors()[number];
      correlator.correlate(image(0), image(1), std::array{grid[number]}, {&vector, 1});
      std::swap(vector.dx, vector.dy);
    }
  }
};

TEST(ExtractionDefects, TransposedWindowsShowInAShiftWhoseDxIsUnlikeItsDy) {
  const std::string id = "correlate/f32/200x230/window=32";
  EXPECT_TRUE(runs_on_gpu("smoke", id));
  const auto description = describe(id + "/impl=fftw");
  const auto result =
      check({.description = description, .work = std::make_unique<CorrelatesTransposed>(request_of(id), description)});
  EXPECT_EQ(result.status.outcome, Outcome::failed) << result.status.reason;
}

TEST(ExtractionDefects, AMissingBoundsCheckReadsTheGuardBandsAndTheNeighbouringRows) {
  expect_hidden(Defect::no_bounds_check, "window=31x33/step=17x13");
  expect_revealed(Defect::no_bounds_check, "window=31x33/step=17x13/origins=random");
  // This window starts one row above the image. Far origins, which come later, would end the process.
  const auto result = run(Defect::no_bounds_check, "extract/f32/150x131/origins=edges/count=1");
  EXPECT_THAT(result.observations.at("first_wrong_element"), testing::EndsWith("nan, not 0"));
}

TEST(ExtractionDefects, ThreadsForOnly64x64ShowOnlyInLargerWindows) {
  expect_hidden(Defect::covers_64x64_only, "window=64");
  const auto result = expect_revealed(Defect::covers_64x64_only, "window=128/step=17x13");
  EXPECT_THAT(result.observations.at("first_wrong_element"), testing::StartsWith("row 0 and column 64 is "));
}

TEST(ExtractionDefects, SpareThreadsThatWritePastTheLastWindowDamageTheGuardBand) {
  expect_hidden(Defect::spare_threads_write, "window=32x64");
  expect_revealed(Defect::spare_threads_write, "window=31x33/step=17x13", {"guard_bytes"});
}

/// An output too large to store. Each window is extracted when it is read, unless its index overflows `Offset`.
template <class Offset>
class LazyOutput final : public Buffer {
 public:
  LazyOutput(const Request& request, const HostImage& image, const Origins& origins)
      : request_(request), image_(image), origins_(origins) {}

  [[nodiscard]] void* address() const override { return nullptr; }
  [[nodiscard]] std::size_t size_bytes() const override { return request_.output_bytes(); }
  void read(std::size_t offset_bytes, std::span<std::byte> to) const override {
    const CpuExtractor extractor(request_.problem);
    const auto area = request_.problem.window.area();
    std::ranges::fill(to, std::byte{0xff});
    for (std::size_t done = 0; done < to.size() / sizeof(float); done += area) {
      const auto element = offset_bytes / sizeof(float) + done;
      if (!std::in_range<Offset>(element)) break;
      extractor.extract(image_.bytes().data(), origins_[element / area], reinterpret_cast<float*>(to.data()) + done);
    }
  }
  void write(std::size_t /*offset_bytes*/, std::span<const std::byte> /*from*/) override {
    throw std::logic_error("verifying an output must not change it");
  }

 private:
  const Request& request_;
  const HostImage& image_;
  const Origins& origins_;
};

template <class Offset>
Verification verify_last_windows(const std::string& id) {
  const auto request = request_of(id);
  HostImage image(request.problem);
  image.draw_distinct(1);
  const Origins origins(request.problem, request.placement, 1);
  return verify_windows(request.problem, image, origins, LazyOutput<Offset>(request, image, origins),
                        request.count - 9);
}

TEST(ExtractionDefects, OffsetsOf32BitsShowOnlyPastTwoToThe31Elements) {
  const std::string fitting = "extract/f32/2353x1430/origins=random/count=524288";
  const std::string beyond = "extract/f32/2353x1430/origins=random/count=524289";
  EXPECT_TRUE(runs_on_gpu("standard", beyond));
  EXPECT_EQ(failures(verify_last_windows<std::int32_t>(fitting).checks), Metrics{});
  EXPECT_EQ(failures(verify_last_windows<std::int64_t>(beyond).checks), Metrics{});
  const auto verification = verify_last_windows<std::int32_t>(beyond);
  EXPECT_EQ(verification.checks.at(0).value, 4096);
  EXPECT_THAT(verification.observations.at("first_wrong_window"), testing::StartsWith("524288, "));
}

TEST(ExtractionDefects, UnsignedOffsetsShowOnlyPastTwoToThe32Elements) {
  const std::string fitting = "extract/f32/2353x1430/origins=random/count=1048576";
  const std::string beyond = "extract/f32/2353x1430/origins=random/count=1048577";
  EXPECT_TRUE(runs_on_gpu("full", beyond));
  EXPECT_EQ(failures(verify_last_windows<std::uint32_t>(fitting).checks), Metrics{});
  EXPECT_EQ(failures(verify_last_windows<std::uint32_t>(beyond).checks), Metrics{"wrong_elements"});
}

}  // namespace
}  // namespace gpuqual::windows
