#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/descriptor.hpp"
#include "core/stopwatch.hpp"

namespace gpuqual {

/// What can be seen of a run while it goes on: progress on standard error, and a log of what the workers print.
/// A terminal gets one line that is redrawn; anything else gets a line for each phase and one every 10 s.
class Console {
 public:
  Console();
  ~Console() { clear(); }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  void begin_phase(std::string name, std::size_t cases);
  void begin_case(const std::string& id);
  /// Shows the progress again if that is due.
  void refresh();
  /// Ends the phase, and leaves the terminal ready for other output.
  void clear();
  /// A line that stays.
  void say(std::string_view message);

  /// Earlier text is kept for the file.
  void open_log(const std::filesystem::path& file);
  /// Drops what cannot be written: the log must not stop a run.
  void log(std::string_view text);

 private:
  [[nodiscard]] std::string progress_text() const;
  void erase_line();

  bool on_terminal_;
  bool drawn_ = false;
  std::string phase_;
  std::string case_;
  std::size_t begun_ = 0;
  std::size_t cases_ = 0;
  Stopwatch since_start_;
  Stopwatch since_shown_;
  Descriptor log_;
  std::string unlogged_;
  std::size_t logged_bytes_ = 0;
};

}  // namespace gpuqual
