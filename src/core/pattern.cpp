#include "core/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/text.hpp"
#include "gpuqual/case_id.hpp"
#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

constexpr std::size_t max_pattern_length = 4096;
constexpr std::string_view digits = "0123456789";
constexpr std::string_view malformed_power = "has a power that is not of the form 2^27 or 2^27+1";
constexpr std::array bare_size_transforms{"fft/c2c/f32/", "fft/c2c/f64/", "fft/r2c/f32/",
                                          "fft/r2c/f64/", "fft/c2r/f32/", "fft/c2r/f64/"};

[[noreturn]] void refuse(std::string_view text, std::string_view cause) {
  throw UsageError(fmt::format("\"{}\" {}", abridged(text), cause));
}

using Piece = Pattern::Piece;

Piece read_braces(std::string_view inside, std::string_view pattern) {
  const auto dots = inside.find("..");
  if (dots == std::string_view::npos) {
    auto words = split(inside, ',');
    const auto count = words.size();
    return {.words = std::move(words), .count = count};
  }
  const auto first = parse_unsigned(inside.substr(0, dots));
  const auto last = parse_unsigned(inside.substr(dots + 2));
  if (!first || !last || *first > *last) refuse(pattern, "needs a range of rising whole numbers, as in {1..64}");
  return {.first = *first, .count = std::min<std::uint64_t>(*last - *first, max_cases) + 1};
}

std::vector<Piece> read_pieces(std::string_view pattern) {
  std::vector<Piece> pieces;
  for (auto rest = pattern; !rest.empty();) {
    const auto open = std::min(rest.find_first_of("{}"), rest.size());
    pieces.push_back({.words = {std::string(rest.substr(0, open))}, .count = 1});
    if (open == rest.size()) break;
    const auto close = rest.find_first_of("{}", open + 1);
    if (rest[open] != '{' || close == std::string_view::npos || rest[close] != '}') {
      refuse(pattern, "has braces that are nested or do not pair up");
    }
    pieces.push_back(read_braces(rest.substr(open + 1, close - open - 1), pattern));
    rest.remove_prefix(close + 1);
  }
  return pieces;
}

/// Reads `index` as a number with a digit for each piece, the last of which changes fastest.
std::string combination(const std::vector<Piece>& pieces, std::size_t count, std::size_t index) {
  std::string text;
  for (const auto& piece : pieces) {
    count /= piece.count;
    const auto choice = index / count % piece.count;
    text += piece.words.empty() ? std::to_string(piece.first + choice) : piece.words[choice];
  }
  return text;
}

/// Reads the number at `at`, and moves past it.
std::uint64_t take_number(const std::string& text, std::size_t& at) {
  const auto end = std::min(text.find_first_not_of(digits, at), text.size());
  const auto value = parse_unsigned(std::string_view(text).substr(at, end - at));
  if (!value || *value > CaseId::max_count) refuse(text, malformed_power);
  at = end;
  return *value;
}

std::string evaluate_powers(std::string text) {
  for (auto caret = text.find('^'); caret != std::string::npos; caret = text.find('^')) {
    const auto start = caret == 0 ? 0 : text.find_last_not_of(digits, caret - 1) + 1;
    auto at = start;
    const auto base = take_number(text, at);
    const auto exponent = take_number(text, ++at);
    std::uint64_t value = 1;
    for (std::uint64_t step = 0; step < std::min<std::uint64_t>(exponent, 64); ++step) {
      if (base != 0 && value > CaseId::max_count / base) refuse(text, "has a power above 2^48");
      value *= base;
    }
    if (at < text.size() && text[at] == '+') {
      value += take_number(text, ++at);
    } else if (at < text.size() && text[at] == '-') {
      value -= std::min(value, take_number(text, ++at));
    }
    // Going on from the left would read 2^4+2^2 as 18^2.
    if (at < text.size() && text[at] == '^') refuse(text, malformed_power);
    text.replace(start, at - start, std::to_string(value));
  }
  return text;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Lower case, one spelling of "times", and no blanks except those that keep two numbers apart.
std::string normalise(std::string_view pattern) {
  const auto text = replace_all(replace_all(lower_case(pattern), "×", "x"), "\u00a0", " ");
  std::string plain;
  bool after_blank = false;
  for (const char c : text) {
    const bool blank = c == ' ' || c == '\t';
    const bool after_number = !plain.empty() && (is_digit(plain.back()) || plain.back() == '}');
    if (after_blank && after_number && (is_digit(c) || c == '{')) plain += ' ';
    if (!blank) plain += c;
    after_blank = blank;
  }
  return plain;
}

bool near_power_of_two(std::uint64_t n) {
  return std::has_single_bit(n - 1) || std::has_single_bit(n) || std::has_single_bit(n + 1);
}

/// A comma separates sizes, as in gearshifft's "128,128". The writer may well have meant thousands where that reading
/// gives a size a leading zero or an axis of 1, or where the digits spell a likely length, as in "16,384".
void refuse_thousands(const std::string& size, std::string_view as_typed) {
  const auto groups = split(size, ',');
  if (groups.size() < 2 || groups[0].size() > 3 || as_typed.find(", ") != std::string_view::npos) return;
  std::string shape;
  const auto length = replace_all(size, ",", "");
  bool doubtful = groups[0] == "1" || near_power_of_two(parse_unsigned(length).value_or(0));
  for (const auto& group : groups) {
    const auto value = parse_unsigned(group);
    if (!value || (!shape.empty() && group.size() != 3)) return;
    doubtful = doubtful || group.front() == '0';
    shape += fmt::format("{}{}", shape.empty() ? "" : "x", *value);
  }
  if (!doubtful) return;
  refuse(size, fmt::format("could be the length {0} or the shape {1}. Write {0} or {1}.", length, shape));
}

/// "512, 512" and "512*512" as "512x512", with braces left as they are.
std::string spell_shape(std::string size, std::string_view as_typed) {
  refuse_thousands(size, as_typed);
  if (size.find_first_not_of("0123456789x*,^+-{}.") != std::string::npos) {
    refuse(as_typed, "is neither a case id nor a size such as 512x512");
  }
  bool in_braces = false;
  char before = 'x';
  for (char& c : size) {
    in_braces = c == '{' || (in_braces && c != '}');
    if (!in_braces && (c == ',' || c == '*')) c = 'x';
    if (!in_braces && before == 'x' && c == '0') refuse(as_typed, "has a size that is 0 or starts with 0");
    before = c;
  }
  return size;
}

}  // namespace

Pattern::Pattern(std::string_view text) {
  if (text.size() > max_pattern_length) refuse(text, fmt::format("is longer than {} characters", max_pattern_length));
  auto plain = normalise(text);
  if (plain.empty()) refuse(text, "is empty, where a case id or a size is expected");
  const auto first = plain.find_first_not_of('{');
  bare_ = plain.find('/') == std::string::npos && first != std::string::npos && is_digit(plain[first]);
  pieces_ = read_pieces(bare_ ? spell_shape(std::move(plain), text) : plain);

  size_ = bare_ ? bare_size_transforms.size() : 1;
  for (const auto& piece : pieces_) {
    size_ *= piece.count;
    if (size_ > max_cases) refuse(text, fmt::format("expands to more than {} cases", max_cases));
  }
}

std::string Pattern::at(std::size_t index) const {
  if (!bare_) return evaluate_powers(combination(pieces_, size_, index));
  constexpr auto forms = bare_size_transforms.size();
  return bare_size_transforms.at(index % forms) + evaluate_powers(combination(pieces_, size_ / forms, index / forms));
}

}  // namespace gpuqual
