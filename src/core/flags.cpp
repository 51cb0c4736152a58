#include "core/flags.hpp"

#include <fmt/core.h>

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
  return flags;
}

std::string judging_flags(const RunSettings& settings) {
  return repeated_flag("--threshold", settings.thresholds) + repeated_flag("--accept", settings.accept_files);
}

}  // namespace gpuqual
