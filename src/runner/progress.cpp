#include "runner/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "util/text.hpp"

namespace gpuqual {
namespace {

std::string duration_text(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

void Progress::begin_phase(Phase phase, double now_s) {
  if (phase_.kind == Phase::Kind::planned_round && phase_done_ > 0)
    round_rate_ = (now_s - phase_start_s_) / phase_done_;
  phase_ = std::move(phase);
  phase_start_s_ = now_s;
  begun_ = 0;
  phase_done_ = 0;
}

void Progress::begin_case(std::string id) {
  case_ = std::move(id);
  ++begun_;
}

void Progress::end_case(double effort) {
  phase_done_ += effort;
  run_done_ += effort;
  const double total = run_done_ + (phase_.effort - phase_done_) + phase_.later.checking + phase_.later.timing;
  if (total > 0) percent_ = std::clamp(static_cast<int>(100 * run_done_ / total), percent_, 99);
}

std::optional<double> Progress::seconds_per_effort(double now_s) const {
  // The first seconds go on starting workers and loading libraries, so they are no basis for an estimate.
  constexpr double min_phase_s = 5;
  const double phase_s = now_s - phase_start_s_;
  const bool measured = phase_s >= min_phase_s && phase_done_ > 0;
  // Every planned round times the same cases, so the last one is a better guide than a small part of this one.
  if (phase_.kind == Phase::Kind::planned_round && round_rate_ && (!measured || phase_done_ < phase_.effort / 2))
    return round_rate_;
  return measured ? std::optional(phase_s / phase_done_) : std::nullopt;
}

std::string Progress::time_left(double now_s) const {
  const auto rate = seconds_per_effort(now_s);
  if (!rate) return "";
  // A phase's rate holds only for work of its own kind. A check is mostly its CPU reference, which timing does not
  // compute, and parallel workers do not speed checks up in proportion.
  double effort = phase_.effort - phase_done_;
  const char* scope = "";
  if (phase_.kind == Phase::Kind::planned_round) {
    effort += phase_.later.timing;
  } else if (phase_.kind == Phase::Kind::extra_round || phase_.later.checking > 0) {
    scope = " in this phase";
  } else if (phase_.later.timing > 0) {
    scope = " before timing";
  }
  return fmt::format("about {} left{}", duration_text(std::max(1.0, *rate * effort)), scope);
}

std::string Progress::phase_text() const { return fmt::format("{}: {}/{}", phase_.name, begun_, phase_.cases); }

std::string Progress::log_line(double now_s) const {
  const auto left = time_left(now_s);
  return fmt::format("{}, {}, {}{}", phase_text(), duration_text(now_s - phase_start_s_),
                     left.empty() ? "" : left + ", ", printable(case_));
}

std::string Progress::bar_line(double now_s, const Terminal& terminal) const {
  constexpr std::size_t min_columns_for_bar = 50;
  constexpr std::size_t max_cells = 24;
  constexpr std::size_t min_case_columns = 16;
  constexpr std::string_view gap = "  ";
  std::string line;
  std::size_t room = terminal.columns;
  if (room >= min_columns_for_bar) {
    const auto cells = std::min(room / 7, max_cells);
    const auto full = cells * static_cast<std::size_t>(percent_) / 100;
    line = fmt::format("[{}{}] ", terminal.styled(std::string(full, '#'), TextStyle::green),
                       terminal.styled(std::string(cells - full, '.'), TextStyle::faint));
    room -= cells + 3;
  }
  const auto add = [&](std::string_view before, const std::string& text, TextStyle style) {
    if (text.empty() || before.size() + text.size() > room) return;
    line.append(before).append(terminal.styled(text, style));
    room -= before.size() + text.size();
  };
  add("", fmt::format("{:2}%", percent_), TextStyle::bold);
  add(gap, time_left(now_s), TextStyle::plain);
  add(gap, phase_text(), TextStyle::plain);
  if (room >= min_case_columns) add(gap, abridged(case_, room - gap.size() - 3), TextStyle::faint);
  return line;
}

}  // namespace gpuqual
