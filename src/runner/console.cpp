#include "runner/console.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>

#include <iostream>
#include <utility>

#include "core/text.hpp"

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

}  // namespace

Console::Console() : on_terminal_(isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb") {}

void Console::begin_phase(std::string name, std::size_t cases) {
  phase_ = std::move(name);
  cases_ = cases;
  begun_ = 0;
  if (on_terminal_) return;
  std::cerr << fmt::format("{}: {}\n", phase_, counted(cases, "case"));
  since_shown_ = {};
}

void Console::begin_case(const std::string& id) {
  case_ = id;
  ++begun_;
  refresh();
}

void Console::refresh() {
  if (begun_ == 0) return;
  const bool missing = on_terminal_ && !drawn_;
  if (!missing && since_shown_.elapsed_s() < (on_terminal_ ? terminal_interval_s : file_interval_s)) return;
  // A line that wraps cannot be redrawn.
  std::cerr << (on_terminal_ ? std::string(erase_sequence) + progress_text().substr(0, terminal_columns() - 1)
                             : progress_text() + '\n');
  drawn_ = on_terminal_;
  since_shown_ = {};
}

void Console::clear() {
  begun_ = 0;
  erase_line();
}

void Console::say(std::string_view message) {
  erase_line();
  std::cerr << fmt::format("gpuqual: {}\n", printable(message));
}

void Console::open_log(const std::filesystem::path& file) {
  log_ = Descriptor(open(file.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  log("");
}

void Console::log(std::string_view text) {
  if (logged_bytes_ <= max_log_bytes) {
    logged_bytes_ += text.size();
    unlogged_ += logged_bytes_ <= max_log_bytes ? text : "\n[the rest was dropped]\n";
  }
  if (log_.is_open() && !log_.write_all(std::exchange(unlogged_, {}))) logged_bytes_ = max_log_bytes + 1;
}

std::string Console::progress_text() const {
  return fmt::format("{}: {}/{}, {:.0f} s, {}", phase_, begun_, cases_, since_start_.elapsed_s(), printable(case_));
}

void Console::erase_line() {
  if (std::exchange(drawn_, false)) std::cerr << erase_sequence;
}

}  // namespace gpuqual
