#include "suite/reader/size_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "suite/id_parts.hpp"
#include "suite/reader/cells.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

bool is_digits(std::string_view text) { return !text.empty() && has_only(text, decimal_digits); }
std::string with_plain_signs(std::string_view text) {
  return replace_all(with_plain_spaces(lower_case(text)), "×", "x");
}

/// Removes the thousands marks of "1,048,576", or returns nullopt unless `marks` divide the digits into threes.
std::optional<std::string> ungrouped(std::string_view text, std::string_view marks = ",.'_ ") {
  const auto first = text.find_first_of(marks);
  const auto groups = split(text, first <= 3 && first > 0 ? text[first] : '\n');
  const auto is_group = [](const std::string& group) { return group.size() == 3; };
  const auto number = fmt::format("{}", fmt::join(groups, ""));
  if (!is_digits(number) || (groups.size() > 1 && number.starts_with('0'))) return std::nullopt;
  return std::all_of(groups.begin() + 1, groups.end(), is_group) ? std::optional(number) : std::nullopt;
}

std::optional<std::string> from_scientific(std::string_view text, std::size_t e) {
  const auto exponent = parse_unsigned(text.substr(text.substr(e).starts_with("e+") ? e + 2 : e + 1));
  std::string figures(text.substr(0, e));
  if (figures.find_first_of(",.") == 1) figures.erase(1, 1);
  if (!exponent || !is_digits(figures) || (e > 1 && figures.size() == e)) return std::nullopt;
  if (*exponent >= figures.size()) refuse_text(text, "may have lost digits. Write the number in full.");
  return has_only(figures.substr(*exponent + 1), "0") ? std::optional(figures.substr(0, *exponent + 1)) : std::nullopt;
}

/// True if no prime factor of `n` exceeds 7, as for most lengths that people choose for a transform.
bool has_only_small_factors(std::uint64_t n) {
  for (const std::uint64_t prime : {2U, 3U, 5U, 7U}) {
    while (n > 1 && n % prime == 0) n /= prime;
  }
  return n == 1;
}

}  // namespace

std::string normalise(std::string_view pattern) {
  const auto text = with_plain_signs(pattern);
  std::string plain;
  for (const auto word : split_words(text)) {
    const bool after_number = !plain.empty() && (is_digit(plain.back()) || plain.back() == '}');
    plain.append(after_number && (starts_with_digit(word) || word.starts_with('{')) ? " " : "").append(word);
  }
  return plain;
}

std::string spell_size(std::string_view typed) {
  refuse_thousands(typed);
  auto size = normalise(typed);
  // Beside another separator, as in "8 x 44 100", a space more likely marks thousands.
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

void refuse_square_or_cube(std::string_view size) {
  constexpr std::uint64_t max_side = 1U << 21U;  // The cube of a larger number would overflow.
  for (const auto axis : split_words(size, "x")) {
    if (!axis.ends_with("^2") && !axis.ends_with("^3")) continue;
    for (const auto base : split_words(axis.substr(0, axis.size() - 2), "{},.")) {
      // Powers of small primes and of 10 are the usual way to write a length.
      const auto side = parse_unsigned(base).value_or(0);
      if (side <= 7 || side == 10 || side > max_side) continue;
      const bool is_cube = axis.ends_with('3');
      refuse_text(fmt::format("{}^{}", base, axis.back()),
                  fmt::format("could be the shape {0} or the length {1}. Write {0} or {1}.",
                              format_shape(std::vector(is_cube ? 3 : 2, side)), side * side * (is_cube ? side : 1)));
    }
  }
}

void refuse_thousands(std::string_view typed, bool strict) {
  if (has_any(typed, "{")) return;
  const auto text = replace_all(with_plain_signs(typed), ", ", "x");
  for (const auto part : split_words(text, "x*")) {
    const auto axis = trim(part.substr(0, part.find('.')));
    const auto digits = ungrouped(axis, ", ");
    if (!digits || *digits == axis) continue;
    std::vector<std::uint64_t> shape;
    for (const auto group : split_words(axis, ", ")) shape.push_back(parse_unsigned(group).value_or(0));
    // gearshifft writes shapes as "128,128", so that is the reading unless the shape is odd, as for "1,536" and
    // "10,000", or the length is within 1 of a power of two, as for "16,384".
    const auto n = parse_unsigned(*digits).value_or(0);
    const bool is_odd_shape = shape[0] == 1 || *std::min_element(shape.begin() + 1, shape.end()) < 100;
    const bool is_near_power = std::has_single_bit(n - 1) || std::has_single_bit(n) || std::has_single_bit(n + 1);
    // "65,521" and "176,400" look like lengths too, unlike "96,128" and "480,640".
    const bool is_usual_length = !std::has_single_bit(shape.back()) && (n < 100'000 || has_only_small_factors(n));
    if (std::ranges::count(shape, 0) > 0)
      refuse_text(trim(part), fmt::format("has a thousands mark. Write {}.", *digits));
    if (strict || is_odd_shape || is_near_power || is_usual_length) {
      refuse_text(trim(part), fmt::format("could be the length {0} or the shape {1}. Write {0} or {1}.", *digits,
                                          format_shape(shape)));
    }
  }
}

std::optional<std::string> whole_number(std::string_view cell, char separator) {
  const auto text = replace_all(lower_case(cell), "’", "'");
  if (has_any(text, "e")) return from_scientific(text, text.find('e'));
  auto number = ungrouped(text);
  const auto mark = text.find_last_of(",.");
  if (mark == std::string::npos || text.find(text[mark]) != mark) return number;

  const auto before = text.substr(0, mark);
  const bool ends_in_zeros = mark + 1 < text.size() && has_only(text.substr(mark + 1), "0");
  if (!number) return ends_in_zeros ? ungrouped(before) : std::nullopt;
  if (ends_in_zeros) refuse_text(text, fmt::format("could be {} or {}. Write one of them.", *number, before));
  // Spreadsheets separate cells by semicolons in the locales whose decimal mark is a comma.
  const char decimal_mark = separator == ';' ? ',' : '.';
  if (text[mark] == decimal_mark) refuse_text(text, fmt::format("could be {0} or a fraction. Write {0}.", *number));
  return number;
}

bool could_be_shape(std::string_view cell) {
  return has_any(cell.ends_with(",0") || cell.ends_with(",00") ? cell.substr(0, cell.rfind(',')) : cell, ", ");
}

}  // namespace gpuqual
