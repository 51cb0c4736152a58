#include "runner/console.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr double terminal_interval_s = 0.1;
constexpr double file_interval_s = 10;
/// A worker that prints without end must not fill the disk that holds the record.
constexpr std::size_t max_log_bytes = std::size_t{32} << 20U;
constexpr std::string_view erase_sequence = "\r\033[K";

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string duration_text(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

std::string Progress::text(double phase_s) const {
  // The first seconds go on starting workers and loading libraries, so they are no basis for an estimate.
  constexpr double least_phase_s = 5;
  auto line = fmt::format("{}: {}/{}, {}", phase, begun, cases, duration_text(phase_s));
  if (phase_s < least_phase_s || effort_done <= 0) return line;
  const double left_s = std::max(1.0, phase_s * (effort - effort_done) / effort_done);
  return fmt::format("{}, about {} left", line, duration_text(left_s));
}

Console::Console() : on_terminal_(isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb") {}

void Console::begin_phase(std::string name, std::size_t cases, double effort) {
  const std::scoped_lock lock(mutex_);
  progress_ = {.phase = std::move(name), .cases = cases, .effort = effort};
  since_phase_ = {};
  if (on_terminal_) return;
  std::cerr << fmt::format("{}: {}\n", progress_.phase, counted(cases, "case"));
  since_shown_ = {};
}

void Console::begin_case(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  case_ = id;
  ++progress_.begun;
  show_if_due();
}

void Console::end_case(double effort) {
  const std::scoped_lock lock(mutex_);
  progress_.effort_done += effort;
}

void Console::refresh() {
  const std::scoped_lock lock(mutex_);
  show_if_due();
}

void Console::clear() {
  const std::scoped_lock lock(mutex_);
  progress_ = {};
  erase_line();
}

void Console::show(std::string_view activity) {
  const std::scoped_lock lock(mutex_);
  if (on_terminal_) draw(printable(activity));
}

void Console::say(std::string_view message) {
  const std::scoped_lock lock(mutex_);
  erase_line();
  std::cerr << fmt::format("gpuqual: {}\n", printable(message));
}

void Console::open_log(const std::filesystem::path& file) {
  const std::scoped_lock lock(mutex_);
  log_ = Descriptor(open(file.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  flush_log();
}

void Console::log(const std::string& heading, std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (logged_bytes_ > max_log_bytes) return;
  const auto entry = fmt::format("{}{}", std::exchange(log_heading_, heading) == heading ? "" : heading, text);
  logged_bytes_ += entry.size();
  unlogged_ += logged_bytes_ <= max_log_bytes ? entry : "\n[the rest was dropped]\n";
  flush_log();
}

void Console::show_if_due() {
  if (progress_.begun == 0) return;
  const bool missing = on_terminal_ && !drawn_;
  if (!missing && since_shown_.elapsed_s() < (on_terminal_ ? terminal_interval_s : file_interval_s)) return;
  const auto text = fmt::format("{}, {}", progress_.text(since_phase_.elapsed_s()), printable(case_));
  if (on_terminal_) {
    draw(text);
  } else {
    std::cerr << text + '\n';
  }
  since_shown_ = {};
}

void Console::draw(const std::string& text) {
  // A line that wraps cannot be redrawn.
  std::cerr << std::string(erase_sequence) + text.substr(0, terminal_columns() - 1);
  drawn_ = true;
}

void Console::flush_log() {
  if (log_.is_open() && !log_.write_all(std::exchange(unlogged_, {}))) logged_bytes_ = max_log_bytes + 1;
}

void Console::erase_line() {
  if (std::exchange(drawn_, false)) std::cerr << erase_sequence;
}

}  // namespace gpuqual
