#pragma once

#include <cstddef>
#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>

#include "util/files.hpp"
#include "util/stopwatch.hpp"

namespace gpuqual {

/// How far one phase of a run has come.
struct Progress {
  std::string phase;
  std::size_t cases = 0;
  double effort = 0;  ///< The estimated work of all its cases, in any unit.
  std::size_t begun = 0;
  double effort_done = 0;

  /// Returns a line such as "checking: 120/9000, 14 s, about 17 min left". The phase began `phase_s` ago.
  [[nodiscard]] std::string text(double phase_s) const;
};

/// Shows a run's progress on standard error, and logs what the workers print.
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
  /// Updates the progress line, unless it was updated very recently.
  void refresh();
  /// Ends the phase, and leaves the terminal ready for other output.
  void clear();
  /// Shows a temporary status line, on a terminal only.
  void show(std::string_view activity);
  /// Prints a permanent message.
  void say(std::string_view message);

  /// Starts the log file with whatever has been logged so far.
  void open_log(const std::filesystem::path& file);
  /// Appends `text`, after `heading` if that has changed. Write errors are ignored: the log must not stop a run.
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
