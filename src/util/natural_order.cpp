#include "util/natural_order.hpp"

#include <algorithm>

namespace gpuqual {
namespace {

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

/// Takes the digits off the front of `text`, and gives them without leading zeros.
std::string_view take_number(std::string_view& text) {
  auto digits =
      text.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(text, is_decimal_digit) - text.begin()));
  text.remove_prefix(digits.size());
  while (digits.starts_with('0')) digits.remove_prefix(1);
  return digits;
}

}  // namespace

std::strong_ordering natural_order(std::string_view a, std::string_view b) {
  auto left = a;
  auto right = b;
  while (!left.empty() && !right.empty()) {
    if (is_decimal_digit(left.front()) && is_decimal_digit(right.front())) {
      const auto one = take_number(left);
      const auto other = take_number(right);
      if (one != other) return one.size() == other.size() ? one <=> other : one.size() <=> other.size();
    } else if (left.front() != right.front()) {
      return left <=> right;
    } else {
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.size() == right.size() ? a <=> b : left.size() <=> right.size();
}

}  // namespace gpuqual
