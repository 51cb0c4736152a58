#include "suite/reader/size_text.hpp"

#include <fmt/format.h>

#include <bit>

#include "suite/reader/cells.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

std::string with_plain_signs(std::string_view typed) {
  return replace_all(with_plain_blanks(lower_case(typed)), "×", "x");
}

bool near_power_of_two(std::uint64_t n) {
  return std::has_single_bit(n - 1) || std::has_single_bit(n) || std::has_single_bit(n + 1);
}

/// A comma separates sizes, as in gearshifft's "128,128". The writer may well have meant thousands where that reading
/// gives a size a leading zero or an axis of 1, or where the digits spell a likely length, as in "16,384".
void refuse_groups(std::string_view number, char mark, Doubt doubt) {
  const auto groups = split(number.substr(0, number.find('.')), mark);
  if (groups.size() < 2 || groups[0].size() > 3) return;
  std::string shape;
  std::string length;
  bool doubtful = doubt == Doubt::always || groups[0] == "1";
  for (const auto& group : groups) {
    const auto value = parse_unsigned(group);
    if (!value || (!shape.empty() && group.size() != 3)) return;
    doubtful = doubtful || group.front() == '0';
    shape += fmt::format("{}{}", shape.empty() ? "" : "x", *value);
    length += group;
  }
  if (!doubtful && !near_power_of_two(parse_unsigned(length).value_or(0))) return;
  refuse_text(number, fmt::format("could be the length {0} or the shape {1}. Write {0} or {1}.", length, shape));
}

}  // namespace

std::string normalise(std::string_view pattern) {
  std::string plain;
  bool after_blank = false;
  for (const char c : with_plain_signs(pattern)) {
    const bool blank = c == ' ' || c == '\t';
    const bool after_number = !plain.empty() && (is_digit(plain.back()) || plain.back() == '}');
    if (after_blank && after_number && (is_digit(c) || c == '{')) plain += ' ';
    if (!blank) plain += c;
    after_blank = blank;
  }
  return plain;
}

std::string spell_size(std::string_view typed) {
  refuse_thousands(typed);
  auto size = normalise(typed);
  // Beside another separator, as in "8 x 44 100", a blank more likely marks thousands.
  if (has_only(trim(typed), "0123456789^+- ")) size = replace_all(std::move(size), " ", "x");
  if (!has_only(size, "0123456789x*,^+-{}.")) refuse_text(typed, "is neither a case id nor a size such as 512x512");
  bool in_braces = false;
  char before = 'x';
  for (char& c : size) {
    in_braces = c == '{' || (in_braces && c != '}');
    if (!in_braces && (c == ',' || c == '*')) c = 'x';
    if (!in_braces && before == 'x' && c == '0') refuse_text(typed, "has a size that is 0 or starts with 0");
    before = c;
  }
  return size;
}

void refuse_thousands(std::string_view typed, Doubt doubt) {
  if (typed.find('{') != std::string_view::npos) return;
  for (const auto& axis : split(replace_all(replace_all(with_plain_signs(typed), "*", "x"), ", ", "x"), 'x')) {
    for (const char mark : {',', ' '}) refuse_groups(trim(axis), mark, doubt);
  }
}

}  // namespace gpuqual
