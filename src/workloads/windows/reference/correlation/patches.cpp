#include "workloads/windows/reference/correlation/patches.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <optional>

namespace gpuqual::windows {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();
/// No sum of it is exact, so removing its mean need not leave zeros.
constexpr double grey = 0.3;

/// What covers a block of one image, and what one pixel of the block holds.
struct Cover {
  std::optional<double> fill;
  std::optional<double> speck;
};

/// Their number is prime, so that few widths of image line a kind up in columns.
constexpr std::array<std::array<Cover, 2>, 13> kinds{{
    {{{.fill = grey}, {}}},
    {},
    {{{}, {.fill = 0}}},
    {{{.speck = nan}, {}}},
    {{{.fill = 1}, {.fill = grey}}},
    {},
    {{{}, {.speck = infinity}}},
    {{{.fill = grey, .speck = 1}, {}}},
    {{{.speck = -infinity}, {.fill = grey}}},
    {},
    {{{.fill = infinity}, {}}},
    {{{.fill = 0}, {.speck = nan}}},
    {{{}, {.fill = 0, .speck = grey}}},
}};

}  // namespace

Patches::Patches(const Problem& problem, Seed seed)
    : block_{.rows = 2 * problem.window.rows, .columns = 2 * problem.window.columns},
      blocks_a_row_(static_cast<std::uint64_t>((problem.image.columns + block_.columns - 1) / block_.columns)),
      floats_(problem.pixel == Pixel::f32 || problem.pixel == Pixel::f64),
      seed_(seed) {}

double Patches::over(double level, int image, int row, int column) const {
  const auto block = static_cast<std::uint64_t>(row / block_.rows) * blocks_a_row_ +
                     static_cast<std::uint64_t>(column / block_.columns);
  const auto& cover = kinds.at((block + seed_ % kinds.size()) % kinds.size()).at(static_cast<std::size_t>(image));
  const auto place =
      static_cast<std::uint64_t>(std::int64_t{row % block_.rows} * block_.columns + column % block_.columns);
  const bool is_speck = cover.speck && place == random_bits(seed_, block) % block_.area();
  const double shown = (is_speck ? cover.speck : cover.fill).value_or(level);
  return floats_ || std::isfinite(shown) ? shown : level;
}

}  // namespace gpuqual::windows
