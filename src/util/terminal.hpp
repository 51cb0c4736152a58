#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gpuqual {

enum class TextStyle : std::uint8_t { plain, bold, faint, green, red, yellow };

/// What an output stream can show. The defaults describe a file or a pipe.
struct Terminal {
  bool interactive = false;  ///< True if a line can be redrawn.
  bool colour = false;
  std::size_t columns = 120;

  /// Returns the text with the escape sequences of a style, or unchanged if there is no colour.
  [[nodiscard]] std::string styled(std::string_view text, TextStyle style) const;
  /// Styles the words in capitals that start a line, such as "DOES NOT FIT".
  [[nodiscard]] std::string with_styled_status(std::string_view line, TextStyle style) const;
};

/// Describes the stream with that file descriptor. A terminal has colour unless TERM is "dumb" or NO_COLOR is set.
Terminal terminal_of(int descriptor);

/// Returns green for a pass, red for a failure, and yellow for any other exit status.
TextStyle style_of_exit_status(int exit_status);

/// Prints "PROGRAM: MESSAGE" as one line on standard error. On a terminal, the prefix has the style.
void print_message(std::string_view message, TextStyle style, std::string_view program = "gpuqual");

}  // namespace gpuqual
