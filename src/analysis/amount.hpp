#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace gpuqual {

/// How much something may grow, as a person writes it.
struct Amount {
  enum class Unit : std::uint8_t { share, bytes };

  Unit unit = Unit::share;
  double value = 0;
};

/// "10%" and "1.1x" are both a share of 0.1; "64 MiB" and "1GB" are bytes, read as `--memory` reads them. Empty for
/// anything else, and for no growth.
std::optional<Amount> read_amount(std::string_view text);

}  // namespace gpuqual
