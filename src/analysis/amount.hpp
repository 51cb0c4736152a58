#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace gpuqual {

/// How much a time, an error or a memory size may grow, as written in `--threshold` or an accept file.
struct Amount {
  enum class Unit : std::uint8_t { share, bytes };

  Unit unit = Unit::share;
  double value = 0;
};

/// Parses "10%" or "1.1x" as the fraction 0.1, and "64 MiB" or "1GB" as bytes, with the units of `--memory`. Returns
/// nothing for any other text, or for a growth of zero.
std::optional<Amount> read_amount(std::string_view text);

}  // namespace gpuqual
