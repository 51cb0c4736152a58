#include "workloads/windows/reference/correlation/tracking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "workloads/windows/reference/correlation/tolerances.hpp"

namespace gpuqual::windows {
namespace {

struct Tally {
  double windows = 0;
  double found = 0;
  double dx_squares = 0;
  double dy_squares = 0;
  double featureless = 0;
  double untracked = 0;
  double doubtful = 0;
};

bool is_inside(const Problem& problem, Origin origin) {
  return origin.row >= 0 && origin.row <= problem.image.rows - problem.window.rows && origin.column >= 0 &&
         origin.column <= problem.image.columns - problem.window.columns;
}

double distance_px(const Vector& vector, const Flow& flow) {
  return std::hypot(vector.dx - flow.dx, vector.dy - flow.dy);
}

/// Windows that overlap see the same particles. This is Kish's effective sample size, with the windows that start in
/// the same window-sized tile taken as one.
double separate_windows(const Problem& problem, std::span<const Origin> origins) {
  std::vector<std::pair<std::int32_t, std::int32_t>> tiles;
  tiles.reserve(origins.size());
  for (const auto origin : origins) {
    if (!is_inside(problem, origin)) continue;
    tiles.emplace_back(origin.row / problem.window.rows, origin.column / problem.window.columns);
  }
  std::ranges::sort(tiles);
  double squares = 0;
  for (auto run = tiles.begin(); run != tiles.end();) {
    const auto end = std::upper_bound(run, tiles.end(), *run);
    squares += std::pow(static_cast<double>(end - run), 2);
    run = end;
  }
  return std::pow(static_cast<double>(tiles.size()), 2) / squares;
}

/// Cases in which the method itself achieves something on these images, whatever the seed.
struct Regime {
  int least_side;
  bool allows_taper;
  double largest_shift;  ///< As a share of the window's side, on each axis.
  double least_separate_windows;
};

/// A taper leaves fewer particles that count. The bias grows as the window shrinks, and the scatter with the shift. The
/// counts keep the limit at least five standard deviations away at the worst fraction of a pixel.
constexpr std::array<Regime, 11> accurate{{
    {32, false, 0.03, 256},
    {32, false, 0.072, 750},
    {32, true, 0.03, 1000},
    {48, false, 0.08, 48},
    {48, false, 0.125, 128},
    {48, true, 0.0625, 200},
    {64, false, 0.0625, 10},
    {64, true, 0.0625, 32},
    {64, true, 0.1, 80},
    {128, true, 0.125, 4},
    {192, true, 0.125, 1},
}};

/// Here the true peak is the highest in most windows.
constexpr std::array<Regime, 4> tracked{{
    {16, false, 0.25, 24},
    {16, true, 0.15, 64},
    {32, true, 0.15, 6},
    {64, false, 0.25, 1},
}};

/// Such a window holds a whole cell of the scene, and so a particle.
constexpr int least_side_with_particle = 10;

int shorter_side(const Problem& problem) { return std::min(problem.window.rows, problem.window.columns); }

bool lies_in(std::span<const Regime> regimes, const Problem& problem, const Flow& flow, double separate) {
  const double shift = std::max(std::abs(flow.dx) / problem.window.columns, std::abs(flow.dy) / problem.window.rows);
  return std::ranges::any_of(regimes, [&](const Regime& regime) {
    return shorter_side(problem) >= regime.least_side && (regime.allows_taper || problem.taper == Taper::none) &&
           shift <= regime.largest_shift && separate >= regime.least_separate_windows;
  });
}

}  // namespace

void judge_tracking(const Problem& problem, const Flow& flow, std::span<const Origin> origins,
                    std::span<const Vector> vectors, std::span<const Ruling> rulings, Verification& verdict) {
  Tally tally;
  for (std::size_t index = 0; index < origins.size(); ++index) {
    if (!is_inside(problem, origins[index])) continue;
    const auto& reference = rulings[index].reference;
    ++tally.windows;
    if (reference.status == Status::blank || reference.status == Status::not_finite) ++tally.featureless;
    if (reference.status != Status::found || distance_px(reference, flow) > limits::tracked_px) ++tally.untracked;
    if (rulings[index].doubtful) ++tally.doubtful;
    if (vectors[index].status != Status::found) continue;
    ++tally.found;
    tally.dx_squares += std::pow(vectors[index].dx - flow.dx, 2);
    tally.dy_squares += std::pow(vectors[index].dy - flow.dy, 2);
  }
  if (tally.windows == 0) return;

  const double separate = separate_windows(problem, origins);
  const bool is_accurate = lies_in(accurate, problem, flow, separate);
  const bool is_tracked = is_accurate || lies_in(tracked, problem, flow, separate);
  const auto add = [&](bool applies, const Check& check) {
    if (applies) {
      verdict.checks.push_back(check);
    } else if (!std::isnan(check.value)) {
      verdict.observations[check.metric] = fmt::format("{:.4g}", check.value);
    }
  };
  add(shorter_side(problem) >= least_side_with_particle, {.metric = "featureless_windows", .value = tally.featureless});
  add(is_tracked, {.metric = "untracked_share",
                   .value = tally.untracked / tally.windows,
                   .limit = is_accurate ? 0 : limits::untracked_share});
  add(is_tracked,
      {.metric = "doubtful_inside", .value = tally.doubtful, .limit = limits::doubtful_windows(tally.windows)});
  const double rms_px = std::sqrt(std::max(tally.dx_squares, tally.dy_squares) / tally.found);
  add(is_accurate, {.metric = "shift_rms", .value = rms_px, .limit = limits::shift_rms_px});
}

}  // namespace gpuqual::windows
