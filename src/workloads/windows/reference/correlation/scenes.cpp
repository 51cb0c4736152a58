#include "workloads/windows/reference/correlation/scenes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <type_traits>

#include "util/parallel.hpp"
#include "workloads/windows/reference/extraction/image.hpp"

namespace gpuqual::windows {
namespace {

/// A particle's diameter at e^-2 of its peak brightness. The bias of circular correlation grows with its square.
constexpr double diameter_px = 2.5;
/// A particle is drawn over this many pixels on each axis. Beyond them it has under 10^-5 of its peak brightness.
constexpr int footprint = 6;
/// Each square of this side holds one particle, anywhere in it, so that no window is empty by chance.
constexpr int cell_px = 5;
/// Brightness levels run from 0 to 1, at which the sensor saturates.
constexpr double dimmest = 0.5;
constexpr double brightest = 0.8;
constexpr double background = 0.002;
constexpr double sensor_noise = 0.008;

constexpr Size tile_size{.rows = 32, .columns = 256};

double uniform(Seed seed, std::uint64_t index) { return (noise<double>(seed, index) + 1) / 2; }

Seed seed_at(Seed seed, std::int64_t index) { return random_bits(seed, static_cast<std::uint64_t>(index)); }

std::int64_t floor_divide(std::int64_t number, std::int64_t by) { return number / by - (number % by < 0 ? 1 : 0); }

/// A particle's brightness profile along one axis.
struct Profile {
  std::int64_t first_pixel = 0;
  std::array<double, footprint> weights{};
};

/// Places the cells along one axis of an image. Whole periods and fractions of a pixel are computed separately, so that
/// a repeating pattern repeats bit for bit.
class Axis {
 public:
  Axis(int window_side, bool repeats, double shift)
      : period_px_(repeats ? std::max(1, window_side / 2) : cell_px),
        cells_(std::max<std::int64_t>(1, period_px_ / cell_px)),
        repeats_(repeats),
        whole_shift_(static_cast<std::int64_t>(std::floor(shift))),
        fraction_(shift - std::floor(shift)) {}

  /// Returns the first and the last cell whose particle may overlap these pixels.
  [[nodiscard]] std::array<std::int64_t, 2> cells_around(int first_pixel, int pixels) const {
    const auto cell_at = [&](int pixel) { return floor_divide((pixel - whole_shift_) * cells_, period_px_); };
    return {cell_at(first_pixel - footprint / 2 - 1), cell_at(first_pixel + pixels + footprint / 2)};
  }

  /// The key selects the random numbers, so cells (or pixels) with the same key look the same.
  [[nodiscard]] std::int64_t cell_key(std::int64_t cell) const {
    return repeats_ ? cell - floor_divide(cell, cells_) * cells_ : cell;
  }
  [[nodiscard]] std::int64_t pixel_key(int pixel) const { return repeats_ ? pixel % period_px_ : pixel; }

  /// Returns the profile of a cell's particle. `along` is its position within the cell, from 0 to 1.
  [[nodiscard]] Profile profile(std::int64_t cell, double along) const {
    const auto period = floor_divide(cell, cells_);
    const double cell_width = static_cast<double>(period_px_) / static_cast<double>(cells_);
    const double centre = (static_cast<double>(cell - period * cells_) + along) * cell_width + fraction_;
    const auto first = static_cast<std::int64_t>(centre) + 1 - footprint / 2;
    Profile profile{.first_pixel = period * period_px_ + whole_shift_ + first};
    double distance = static_cast<double>(first) - centre;
    for (auto& weight : profile.weights) {
      weight = std::exp(-8 / (diameter_px * diameter_px) * distance * distance);
      ++distance;
    }
    return profile;
  }

 private:
  std::int64_t period_px_;
  std::int64_t cells_;  ///< The number of cells in one period.
  bool repeats_;
  std::int64_t whole_shift_;
  double fraction_;
};

struct Tile {
  Origin origin;
  Size size;
  std::array<std::array<double, tile_size.columns>, tile_size.rows> light{};

  void add(double brightness, const Profile& down, const Profile& across) {
    const auto top = down.first_pixel - origin.row;
    const auto left = across.first_pixel - origin.column;
    for (auto row = std::max<std::int64_t>(top, 0); row < std::min<std::int64_t>(top + footprint, size.rows); ++row) {
      const double row_weight = brightness * down.weights[static_cast<std::size_t>(row - top)];
      const auto end = std::min<std::int64_t>(left + footprint, size.columns);
      for (auto column = std::max<std::int64_t>(left, 0); column < end; ++column) {
        light[static_cast<std::size_t>(row)][static_cast<std::size_t>(column)] +=
            row_weight * across.weights[static_cast<std::size_t>(column - left)];
      }
    }
  }
};

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double infinite_pixel = std::numeric_limits<double>::infinity();
/// This level has no exact binary form, so removing the mean of a uniform window may not leave exact zeros.
constexpr double grey = 0.3;

/// Modifies one block of one image. `fill` replaces all of its pixels, and `speck` replaces a single random pixel.
struct Patch {
  std::optional<double> fill;
  std::optional<double> speck;
};

/// Each row is one kind of block, for the first and the second image. The number of rows is prime, so that few image
/// widths make a kind line up in columns.
constexpr std::array<std::array<Patch, 2>, 13> patch_kinds{{
    {{{.fill = grey}, {}}},
    {},
    {{{}, {.fill = 0}}},
    {{{.speck = nan}, {}}},
    {{{.fill = 1}, {.fill = grey}}},
    {},
    {{{}, {.speck = infinite_pixel}}},
    {{{.fill = grey, .speck = 1}, {}}},
    {{{.speck = -infinite_pixel}, {.fill = grey}}},
    {},
    {{{.fill = infinite_pixel}, {}}},
    {{{.fill = 0}, {.speck = nan}}},
    {{{}, {.fill = 0, .speck = grey}}},
}};

/// Draws the blocks of `Scene::patches`. A block has twice the window's sides, so that it contains whole grid windows.
/// The blocks cycle through `patch_kinds`, so that even a small image has every kind.
class Patches {
 public:
  Patches(const Problem& problem, Seed seed)
      : block_{.rows = 2 * problem.window.rows, .columns = 2 * problem.window.columns},
        blocks_per_row_(static_cast<std::uint64_t>((problem.image.columns + block_.columns - 1) / block_.columns)),
        floats_(problem.pixel == Pixel::f32 || problem.pixel == Pixel::f64),
        seed_(seed) {}

  /// Returns the level of a pixel of image 0 or 1 with the patches applied. `level` is its level without them.
  [[nodiscard]] double over(double level, int image, int row, int column) const {
    const auto block = static_cast<std::uint64_t>(row / block_.rows) * blocks_per_row_ +
                       static_cast<std::uint64_t>(column / block_.columns);
    const auto& patch =
        patch_kinds.at((block + seed_ % patch_kinds.size()) % patch_kinds.size()).at(static_cast<std::size_t>(image));
    const auto place =
        static_cast<std::uint64_t>(std::int64_t{row % block_.rows} * block_.columns + column % block_.columns);
    const bool is_speck = patch.speck && place == random_bits(seed_, block) % block_.area();
    const double shown = (is_speck ? patch.speck : patch.fill).value_or(level);
    return floats_ || std::isfinite(shown) ? shown : level;
  }

 private:
  Size block_;
  std::uint64_t blocks_per_row_;
  bool floats_;
  Seed seed_;
};

template <class Stored>
Stored stored_as(double level) {
  if constexpr (std::is_floating_point_v<Stored>) {
    return static_cast<Stored>(level);
  } else {
    return static_cast<Stored>(level * std::numeric_limits<Stored>::max());
  }
}

/// Draws image 0 or 1, one tile at a time. The pixel values do not depend on the tiling.
class Renderer {
 public:
  Renderer(const Problem& problem, const Flow& flow, Seed seed, int image)
      : problem_(problem),
        scene_(flow.scene),
        image_(image),
        particles_seed_(seed_at(seed, 2)),
        sensor_seed_(seed_at(seed, image)),
        patches_(problem, seed_at(seed, 3)),
        down_(problem.window.rows, scene_ == Scene::repeating, image * flow.dy),
        across_(problem.window.columns, scene_ == Scene::repeating, image * flow.dx) {}

  void draw(Origin origin, std::byte* pixels) const {
    Tile tile{.origin = origin,
              .size = {.rows = std::min(tile_size.rows, problem_.image.rows - origin.row),
                       .columns = std::min(tile_size.columns, problem_.image.columns - origin.column)}};
    if (scene_ != Scene::noise) add_particles(tile);
    with_stored_type(problem_.pixel, [&]<class Stored>() { expose<Stored>(tile, pixels); });
  }

 private:
  void add_particles(Tile& tile) const {
    const auto [top, bottom] = down_.cells_around(tile.origin.row, tile.size.rows);
    const auto [left, right] = across_.cells_around(tile.origin.column, tile.size.columns);
    for (auto row = top; row <= bottom; ++row) {
      const auto row_seed = seed_at(particles_seed_, down_.cell_key(row));
      for (auto column = left; column <= right; ++column) {
        const auto particle = seed_at(row_seed, across_.cell_key(column));
        tile.add(std::lerp(dimmest, brightest, uniform(particle, 0)), down_.profile(row, uniform(particle, 1)),
                 across_.profile(column, uniform(particle, 2)));
      }
    }
  }

  template <class Stored>
  void expose(const Tile& tile, std::byte* pixels) const {
    for (int row = tile.origin.row; row < tile.origin.row + tile.size.rows; ++row) {
      const auto row_seed = seed_at(sensor_seed_, down_.pixel_key(row));
      const auto* light = tile.light[static_cast<std::size_t>(row - tile.origin.row)].data();
      auto* line = pixels + static_cast<std::size_t>(row) * pitch_of(problem_);
      for (int column = tile.origin.column; column < tile.origin.column + tile.size.columns; ++column) {
        double level = uniform(row_seed, static_cast<std::uint64_t>(across_.pixel_key(column)));
        if (scene_ != Scene::noise) level = std::min(1.0, *light++ + background + sensor_noise * level);
        if (scene_ == Scene::patches) level = patches_.over(level, image_, row, column);
        const auto stored = stored_as<Stored>(level);
        std::memcpy(line + static_cast<std::size_t>(column) * sizeof stored, &stored, sizeof stored);
      }
    }
  }

  Problem problem_;
  Scene scene_;
  int image_;
  Seed particles_seed_;
  Seed sensor_seed_;
  Patches patches_;
  Axis down_;
  Axis across_;
};

void require_drawable(const Problem& problem, const Flow& flow, std::size_t bytes) {
  const bool shift_is_usable = std::abs(flow.dx) <= max_side && std::abs(flow.dy) <= max_side;
  if (!shift_is_usable) {
    throw UsageError(fmt::format("dx and dy must be within {} pixels, but are {} and {}", max_side, flow.dx, flow.dy));
  }
  const auto needed = image_bytes(problem);
  if (bytes < needed) throw Error(fmt::format("an image needs {} bytes, and its buffer has {}", needed, bytes));
}

}  // namespace

void draw_pair(const Problem& problem, const Flow& flow, Seed seed, std::span<std::byte> first,
               std::span<std::byte> second) {
  require_drawable(problem, flow, std::min(first.size(), second.size()));
  const std::array renderers{Renderer(problem, flow, seed, 0), Renderer(problem, flow, seed, 1)};
  const Size tiles{.rows = (problem.image.rows - 1) / tile_size.rows + 1,
                   .columns = (problem.image.columns - 1) / tile_size.columns + 1};
  const auto tiles_per_row = static_cast<std::uint64_t>(tiles.columns);
  parallel_for(tiles.area(), tile_size.area(), [&](std::uint64_t begin, std::uint64_t end) {
    for (auto tile = begin; tile < end; ++tile) {
      const Origin origin{.row = static_cast<int>(tile / tiles_per_row) * tile_size.rows,
                          .column = static_cast<int>(tile % tiles_per_row) * tile_size.columns};
      renderers[0].draw(origin, first.data());
      renderers[1].draw(origin, second.data());
    }
  });
}

}  // namespace gpuqual::windows
