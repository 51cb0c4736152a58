#include "analysis/amount.hpp"

#include <charconv>
#include <cmath>
#include <map>
#include <string>

#include "core/text.hpp"

namespace gpuqual {

std::optional<Amount> read_amount(std::string_view text) {
  static const std::map<std::string, double> byte_units{{"b", 1},    {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30},
                                                        {"kb", 1e3}, {"mb", 1e6},     {"gb", 1e9}};
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
  if (error != std::errc() || !std::isfinite(number) || number <= 0) return std::nullopt;
  const auto unit = lower_case(trim({rest, text.end()}));
  if (unit == "%") return Amount{.value = number / 100};
  if ((unit == "x" || unit == "×") && number > 1) return Amount{.value = number - 1};
  if (byte_units.contains(unit)) return Amount{.unit = Amount::Unit::bytes, .value = number * byte_units.at(unit)};
  return std::nullopt;
}

}  // namespace gpuqual
