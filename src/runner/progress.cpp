#include "runner/progress.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gpuqual {
namespace {

/// The first seconds go on starting workers and loading libraries.
constexpr double least_phase_s = 5;

std::string duration_text(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

std::optional<double> Progress::left_s(double phase_s) const {
  if (phase_s < least_phase_s || effort_done <= 0) return std::nullopt;
  return std::max(1.0, phase_s * (effort - effort_done) / effort_done);
}

std::string Progress::text(double phase_s) const {
  const auto left = left_s(phase_s);
  return fmt::format("{}: {}/{}, {}{}", phase, begun, cases, duration_text(phase_s),
                     left ? fmt::format(", about {} left", duration_text(*left)) : "");
}

}  // namespace gpuqual
