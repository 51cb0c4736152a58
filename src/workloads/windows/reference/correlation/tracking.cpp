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

struct TrackingStats {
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

/// Estimates the number of independent windows, since overlapping windows see the same particles. This is Kish's
/// effective sample size, with the windows that start in the same window-sized tile counted as one.
double independent_windows(const Problem& problem, std::span<const Origin> origins) {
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

/// A range of geometries in which cross-correlation recovers the shift of the particle images, whatever the seed.
struct GeometryRange {
  int min_side;
  bool allows_taper;
  double max_shift;  ///< The largest shift on each axis, as a fraction of the window's side.
  double min_independent_windows;
};

/// In these ranges an exact implementation meets `tolerances::shift_rms_px`. A taper reduces the effective number of
/// particles, the bias grows as the window shrinks, and the scatter grows with the shift. The numbers of windows keep
/// the tolerance at least five standard deviations away, even for the worst sub-pixel shift.
constexpr std::array<GeometryRange, 11> accurate_ranges{{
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

/// In these ranges the true peak is the highest in most windows.
constexpr std::array<GeometryRange, 4> tracked_ranges{{
    {16, false, 0.25, 24},
    {16, true, 0.15, 64},
    {32, true, 0.15, 6},
    {64, false, 0.25, 1},
}};

/// A window with sides this long contains a whole cell of the scene, and therefore a particle.
constexpr int min_side_with_particle = 10;

int shorter_side(const Problem& problem) { return std::min(problem.window.rows, problem.window.columns); }

bool lies_in(std::span<const GeometryRange> ranges, const Problem& problem, const Flow& flow, double independent) {
  const double shift = std::max(std::abs(flow.dx) / problem.window.columns, std::abs(flow.dy) / problem.window.rows);
  return std::ranges::any_of(ranges, [&](const GeometryRange& range) {
    return shorter_side(problem) >= range.min_side && (range.allows_taper || problem.taper == Taper::none) &&
           shift <= range.max_shift && independent >= range.min_independent_windows;
  });
}

}  // namespace

void add_tracking_checks(const Problem& problem, const Flow& flow, std::span<const Origin> origins,
                         std::span<const Vector> vectors, std::span<const WindowCheck> window_checks,
                         Verification& verification) {
  TrackingStats stats;
  for (std::size_t index = 0; index < origins.size(); ++index) {
    if (!is_inside(problem, origins[index])) continue;
    const auto& reference = window_checks[index].reference;
    ++stats.windows;
    if (reference.status == Status::blank || reference.status == Status::not_finite) ++stats.featureless;
    if (reference.status != Status::found || distance_px(reference, flow) > tolerances::tracked_px) ++stats.untracked;
    if (window_checks[index].doubtful) ++stats.doubtful;
    if (vectors[index].status != Status::found) continue;
    ++stats.found;
    stats.dx_squares += std::pow(vectors[index].dx - flow.dx, 2);
    stats.dy_squares += std::pow(vectors[index].dy - flow.dy, 2);
  }
  if (stats.windows == 0) return;

  const double independent = independent_windows(problem, origins);
  const bool is_accurate = lies_in(accurate_ranges, problem, flow, independent);
  const bool is_tracked = is_accurate || lies_in(tracked_ranges, problem, flow, independent);
  const auto add = [&](bool applies, const Check& check) {
    if (applies) {
      verification.checks.push_back(check);
    } else if (!std::isnan(check.value)) {
      verification.observations[check.metric] = fmt::format("{:.4g}", check.value);
    }
  };
  add(shorter_side(problem) >= min_side_with_particle, {.metric = "featureless_windows", .value = stats.featureless});
  add(is_tracked, {.metric = "untracked_share",
                   .value = stats.untracked / stats.windows,
                   .limit = is_accurate ? 0 : tolerances::untracked_share});
  add(is_tracked,
      {.metric = "doubtful_inside", .value = stats.doubtful, .limit = tolerances::doubtful_windows(stats.windows)});
  const double rms_px = std::sqrt(std::max(stats.dx_squares, stats.dy_squares) / stats.found);
  add(is_accurate, {.metric = "shift_rms", .value = rms_px, .limit = tolerances::shift_rms_px});
}

}  // namespace gpuqual::windows
