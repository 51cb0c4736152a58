#include "runner/console.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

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

/// Describes the part of the terminal that a temporary line may fill. A line that wraps cannot be erased, so there must
/// be room for the cursor and for the "^C" that the terminal echoes. The window may be resized at any time.
Terminal drawing_area() {
  constexpr std::size_t margin = 3;
  auto terminal = terminal_of(STDERR_FILENO);
  terminal.columns -= std::min(terminal.columns, margin);
  return terminal;
}

}  // namespace

Console::Console(Mode mode) : quiet_(mode == Mode::quiet), on_terminal_(terminal_of(STDERR_FILENO).interactive) {}

void Console::begin_phase(const Phase& phase) {
  const std::scoped_lock lock(mutex_);
  progress_.begin_phase(phase, clock_.elapsed_s());
  if (on_terminal_ || quiet_) return;
  std::cerr << fmt::format("{}: {}\n", phase.name, counted(phase.cases, "case"));
  since_shown_ = {};
}

void Console::begin_case(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  progress_.begin_case(id);
  show_if_due();
}

void Console::end_case(double effort) {
  const std::scoped_lock lock(mutex_);
  progress_.end_case(effort);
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
  if (on_terminal_ && !quiet_) draw(printable(activity).substr(0, drawing_area().columns));
}

void Console::say(std::string_view message) { print(message, TextStyle::yellow); }

void Console::inform(std::string_view message) {
  if (!quiet_) print(message, TextStyle::plain);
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
  if (quiet_ || !progress_.under_way()) return;
  const bool missing = on_terminal_ && !drawn_;
  if (!missing && since_shown_.elapsed_s() < (on_terminal_ ? terminal_interval_s : file_interval_s)) return;
  if (on_terminal_) {
    draw(progress_.bar_line(clock_.elapsed_s(), drawing_area()));
  } else {
    std::cerr << progress_.log_line(clock_.elapsed_s()) + '\n';
  }
  since_shown_ = {};
}

void Console::print(std::string_view message, TextStyle style) {
  const std::scoped_lock lock(mutex_);
  erase_line();
  print_message(message, style);
}

void Console::draw(const std::string& text) {
  std::cerr << std::string(erase_sequence) + text;
  drawn_ = true;
}

void Console::flush_log() {
  if (log_.is_open() && !log_.write_all(std::exchange(unlogged_, {}))) logged_bytes_ = max_log_bytes + 1;
}

void Console::erase_line() {
  if (std::exchange(drawn_, false)) std::cerr << erase_sequence;
}

}  // namespace gpuqual
