#include "util/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <iostream>

#include "util/exit_status.hpp"
#include "util/text.hpp"

namespace gpuqual {

std::string Terminal::styled(std::string_view text, TextStyle style) const {
  constexpr std::array codes{"", "1", "2", "1;32", "1;31", "1;33"};
  if (!colour || style == TextStyle::plain || text.empty()) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", codes.at(static_cast<std::size_t>(style)), text);
}

std::string Terminal::with_styled_status(std::string_view line, TextStyle style) const {
  const auto capitals = line.substr(0, line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ "));
  const auto status = capitals.substr(0, capitals.find_last_not_of(' ') + 1);
  return styled(status, style).append(line.substr(status.size()));
}

Terminal terminal_of(int descriptor) {
  if (isatty(descriptor) == 0 || environment("TERM") == "dumb") return {};
  winsize size{};
  const bool has_size = ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return {.interactive = true, .colour = environment("NO_COLOR").empty(), .columns = has_size ? size.ws_col : 80U};
}

TextStyle style_of_exit_status(int exit_status) {
  if (exit_status == exit_ok) return TextStyle::green;
  return exit_status == exit_failure ? TextStyle::red : TextStyle::yellow;
}

void print_message(std::string_view message, TextStyle style, std::string_view program) {
  const auto prefix = terminal_of(STDERR_FILENO).styled(fmt::format("{}:", program), style);
  std::cerr << fmt::format("{} {}\n", prefix, printable(message));
}

}  // namespace gpuqual
