#include "util/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>

#include "util/text.hpp"

namespace gpuqual {

std::string Terminal::styled(std::string_view text, TextStyle style) const {
  constexpr std::array codes{"", "1", "2", "1;32", "1;31", "1;33"};
  if (!colour || style == TextStyle::plain || text.empty()) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", codes.at(static_cast<std::size_t>(style)), text);
}

Terminal terminal_of(int descriptor) {
  if (isatty(descriptor) == 0 || environment("TERM") == "dumb") return {};
  winsize size{};
  const bool has_size = ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return {.interactive = true, .colour = environment("NO_COLOR").empty(), .columns = has_size ? size.ws_col : 80U};
}

}  // namespace gpuqual
