#include "core/flags.hpp"

#include <fmt/core.h>

#include "core/quantity.hpp"
#include "core/text.hpp"

namespace gpuqual {

std::string repeated_flag(std::string_view flag, const std::vector<std::string>& values) {
  std::string text;
  for (const auto& value : values) text += fmt::format(" {} {}", flag, shell_quote(value));
  return text;
}

std::string shaping_flags(const RunSettings& settings) {
  auto flags = settings.toolkit.empty() ? "" : repeated_flag("--toolkit", {settings.toolkit});
  flags += repeated_flag("--plugin", settings.plugins) + repeated_flag("--known-issues", settings.known_issue_files);
  if (settings.timeout_s) flags += fmt::format(" --timeout {}", *settings.timeout_s);
  if (settings.memory_bytes) flags += " --memory " + memory_size_word(*settings.memory_bytes);
  return flags;
}

std::string judging_flags(const RunSettings& settings) {
  return repeated_flag("--threshold", settings.thresholds) + repeated_flag("--accept", settings.accept_files);
}

std::vector<std::string> with_units_joined(const std::vector<std::string>& arguments) {
  std::vector<std::string> joined;
  for (const auto& argument : arguments) {
    const auto count = joined.size();
    const bool follows_size =
        (count >= 2 && joined[count - 2] == "--memory") || (count >= 1 && joined.back().starts_with("--memory="));
    if (follows_size && is_memory_unit(argument)) {
      joined.back() += ' ' + argument;
    } else {
      joined.push_back(argument);
    }
  }
  return joined;
}

}  // namespace gpuqual
