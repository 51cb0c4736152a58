#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>

#include "runner/progress.hpp"
#include "util/files.hpp"
#include "util/stopwatch.hpp"
#include "util/terminal.hpp"

namespace gpuqual {

/// Shows a run's progress on standard error, and logs what the workers print.
/// A terminal gets a bar that is redrawn; anything else gets a line for each phase and one every 10 s.
/// Any thread may call any member.
class Console {
 public:
  /// A quiet console prints only what `say` is given.
  enum class Mode : std::uint8_t { normal, quiet };

  explicit Console(Mode mode = Mode::normal);
  ~Console() { clear(); }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  void begin_phase(const Phase& phase);
  void begin_case(const std::string& id);
  void end_case(double effort);
  /// Updates the progress line, unless it was updated very recently.
  void refresh();
  /// Ends the run, and leaves the terminal ready for other output.
  void clear();
  /// Shows a temporary status line, on a terminal only.
  void show(std::string_view activity);
  /// Prints a warning, or anything else that the user must see to understand the verdict.
  void say(std::string_view message);
  /// Prints a message that the user can do without.
  void inform(std::string_view message);

  /// Starts the log file with whatever has been logged so far.
  void open_log(const std::filesystem::path& file);
  /// Appends `text`, after `heading` if that has changed. Write errors are ignored: the log must not stop a run.
  void log(const std::string& heading, std::string_view text);

 private:
  void show_if_due();
  void print(std::string_view message, TextStyle style);
  void draw(const std::string& text);
  void erase_line();
  void flush_log();

  std::mutex mutex_;
  bool quiet_;
  bool on_terminal_;
  bool drawn_ = false;
  Progress progress_;
  Stopwatch clock_;
  Stopwatch since_shown_;
  Descriptor log_;
  std::string log_heading_;
  std::string unlogged_;
  std::size_t logged_bytes_ = 0;
};

}  // namespace gpuqual
