#pragma once

#include <compare>
#include <string_view>

namespace gpuqual {

/// As text, but with each run of digits as a number: version 9.2 is before 10.1, and size 64 before 512.
std::strong_ordering natural_order(std::string_view a, std::string_view b);

struct NaturalLess {
  bool operator()(std::string_view a, std::string_view b) const { return std::is_lt(natural_order(a, b)); }
};

}  // namespace gpuqual
