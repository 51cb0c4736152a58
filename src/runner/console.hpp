#pragma once

#include <cstddef>
#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>

#include "runner/progress.hpp"
#include "util/descriptor.hpp"
#include "util/stopwatch.hpp"

namespace gpuqual {

/// What can be seen of a run while it goes on: progress on standard error, and a log of what the workers print.
/// A terminal gets one line that is redrawn; anything else gets a line for each phase and one every 10 s.
/// Any thread may call any member.
class Console {
 public:
  Console();
  ~Console() { clear(); }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  /// `effort` is the sum of what `end_case` will be given.
  void begin_phase(std::string name, std::size_t cases, double effort);
  void begin_case(const std::string& id);
  void end_case(double effort);
  /// Shows the progress again if that is due.
  void refresh();
  /// Ends the phase, and leaves the terminal ready for other output.
  void clear();
  /// A line that the next replaces. Only a terminal gets it.
  void show(std::string_view activity);
  /// A line that stays.
  void say(std::string_view message);

  /// Earlier text is kept for the file.
  void open_log(const std::filesystem::path& file);
  /// Drops what cannot be written: the log must not stop a run. The heading is written if it is not the last one.
  void log(const std::string& heading, std::string_view text);

 private:
  void show_if_due();
  void draw(const std::string& text);
  void erase_line();
  void flush_log();

  std::mutex mutex_;
  bool on_terminal_;
  bool drawn_ = false;
  Progress progress_;
  std::string case_;
  Stopwatch since_phase_;
  Stopwatch since_shown_;
  Descriptor log_;
  std::string log_heading_;
  std::string unlogged_;
  std::size_t logged_bytes_ = 0;
};

}  // namespace gpuqual
