#pragma once

#include <array>
#include <ctime>
#include <string>

namespace gpuqual {

/// The time now, in UTC: "2031-04-05T06:07:08Z".
inline std::string timestamp() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

}  // namespace gpuqual
