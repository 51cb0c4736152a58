#pragma once

#include <array>
#include <limits>

#include "tests/workloads/windows/correlation/fixture.hpp"

namespace gpuqual::windows {

/// Makes a small fixture whose options all come from the seed, with windows on the grid, across the edges and far away.
inline CorrelationFixture random_fixture(Scene scene, Seed seed) {
  std::uint64_t draws = 0;
  const auto below = [&](int end) { return static_cast<int>(random_bits(seed, draws++) % static_cast<unsigned>(end)); };
  const auto one_of = [&](const auto& choices) {
    return choices.at(static_cast<std::size_t>(below(static_cast<int>(choices.size()))));
  };
  constexpr std::array sides{1, 2, 3, 4, 5, 7, 8, 16, 16, 17, 31, 32, 32, 33, 47, 64};
  constexpr std::array shifts{0.0, 0.5, -1.0, 2.3, -1.6, 7.5, -8.0, 15.0, -1000.25};

  Problem problem{.pixel = static_cast<Pixel>(below(4)),
                  .window = {.rows = one_of(sides), .columns = one_of(sides)},
                  .outside = static_cast<Outside>(below(2)),
                  .remove_mean = below(2) == 0,
                  .taper = static_cast<Taper>(below(4)),
                  .tukey_share = below(5) / 4.0,
                  .precision = static_cast<Precision>(below(2))};
  const auto [rows, columns] = problem.window;
  problem.step = problem.window;
  problem.image = {.rows = rows + below(2) * below(6 * rows), .columns = columns + below(2) * below(6 * columns)};
  problem.pitch_bytes = pitch_of(problem) + static_cast<std::size_t>(below(3)) * bytes_of(problem.pixel);

  CorrelationFixture fixture(problem, {.scene = scene, .dx = one_of(shifts), .dy = one_of(shifts)}, seed);
  for (int extra = 0; extra < 12; ++extra) {
    fixture.origins.push_back({.row = below(problem.image.rows + rows + 1) - rows,
                               .column = below(problem.image.columns + columns + 1) - columns});
  }
  fixture.origins.push_back({.row = 1 - rows, .column = 1 - columns});
  fixture.origins.push_back({.row = std::numeric_limits<int>::min(), .column = 0});
  fixture.origins.push_back({.row = 0, .column = std::numeric_limits<int>::max()});
  fixture.correlate(problem);
  return fixture;
}

}  // namespace gpuqual::windows
