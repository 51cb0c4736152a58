#include "analysis/amount.hpp"

#include <map>
#include <string>

#include "core/quantity.hpp"

namespace gpuqual {

std::optional<Amount> read_amount(std::string_view text) {
  static const std::map<std::string, double> byte_units{{"b", 1},    {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30},
                                                        {"kb", 1e3}, {"mb", 1e6},     {"gb", 1e9}};
  const auto quantity = read_quantity(text);
  if (!quantity) return std::nullopt;
  const auto& [number, unit] = *quantity;
  if (unit == "%") return Amount{.value = number / 100};
  if ((unit == "x" || unit == "×") && number > 1) return Amount{.value = number - 1};
  if (byte_units.contains(unit)) return Amount{.unit = Amount::Unit::bytes, .value = number * byte_units.at(unit)};
  return std::nullopt;
}

}  // namespace gpuqual
