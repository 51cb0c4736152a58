#include "analysis/amount.hpp"

#include "util/quantity.hpp"

namespace gpuqual {

std::optional<Amount> read_amount(std::string_view text) {
  if (const auto size = parse_memory_size(text); size && size->has_unit) {
    return Amount{.unit = Amount::Unit::bytes, .value = size->bytes};
  }
  const auto quantity = read_quantity(text);
  if (!quantity) return std::nullopt;
  const auto& [number, unit] = *quantity;
  if (unit == "%") return Amount{.value = number / 100};
  if ((unit == "x" || unit == "×") && number > 1) return Amount{.value = number - 1};
  return std::nullopt;
}

}  // namespace gpuqual
