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
};

/// Describes the stream with that file descriptor. A terminal has colour unless TERM is "dumb" or NO_COLOR is set.
Terminal terminal_of(int descriptor);

}  // namespace gpuqual
