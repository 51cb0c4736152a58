#include "util/json_reader.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstdlib>
#include <cstring>

#include "gpuqual/errors.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

// Strings and digits are scanned eight bytes at a time. Each predicate sets the top bit of the first byte that ends the
// scan. A carry may set the bits of later bytes wrongly, but never that of an earlier byte.
static_assert(std::endian::native == std::endian::little);

constexpr std::uint64_t in_each_byte(std::uint8_t byte) { return std::uint64_t{0x0101010101010101} * byte; }

/// Marks quotes, backslashes, control characters and non-ASCII bytes.
constexpr auto not_plain = [](std::uint64_t word) {
  return (word | (word - in_each_byte(' ')) | ((word ^ in_each_byte('"')) - in_each_byte(1)) |
          ((word ^ in_each_byte('\\')) - in_each_byte(1))) &
         in_each_byte(0x80);
};

constexpr auto not_digit = [](std::uint64_t word) {
  return (word | (word - in_each_byte('0')) | (word + in_each_byte(0x7f - '9'))) & in_each_byte(0x80);
};

const char* find_first(const char* at, const char* end, auto test) {
  for (std::uint64_t word = 0; end - at >= 8; at += 8) {
    std::memcpy(&word, at, 8);
    if (const auto marks = test(word)) return at + std::countr_zero(marks) / 8;
  }
  while (at != end && (test(static_cast<unsigned char>(*at)) & 0x80U) == 0) ++at;
  return at;
}

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int following = 1 + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
  text += static_cast<char>((0xff80U >> following) | (code >> (6 * following)));
  for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
    text += static_cast<char>(0x80U | ((code >> shift) & 0x3fU));
  }
}

constexpr bool is_surrogate(char32_t code) { return code >= 0xd800 && code <= 0xdfff; }

}  // namespace

JsonReader::JsonReader(std::string_view text, std::size_t max_item_bytes)
    : begin_(text.begin()), at_(text.begin()), end_(text.end()), max_item_bytes_(max_item_bytes) {
  take_word("\xef\xbb\xbf");
}

JsonReader::Kind JsonReader::peek() {
  const char first = next();
  if (first == '"') return Kind::string;
  if (first == '-' || (first >= '0' && first <= '9')) return Kind::number;
  if (first == '{') return Kind::object;
  if (first == '[') return Kind::array;
  if (first == 't' || first == 'f') return Kind::boolean;
  if (first == 'n') return Kind::null;
  expected("a value");
}

bool JsonReader::boolean() {
  if (next() == 't' && take_word("true")) return true;
  if (!take_word("false")) expected("true or false");
  return false;
}

double JsonReader::number() {
  // Most of a record is numbers such as 0.25. from_chars reads those by JSON's rules, so they need no separate scan.
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  if (is_digit(next()) && end_ - at_ > 2 && at_[1] == '.' && is_digit(at_[2])) {
    double value = 0;
    if (const auto [last, error] = std::from_chars(at_, end_, value); error == std::errc{}) {
      at_ = last;
      return value;
    }
  }
  return to_double(number_text());
}

std::string_view JsonReader::string() { return quoted(); }

inline std::string_view JsonReader::quoted() {
  if (!take('"')) expected("a string");
  const char* first = at_;
  at_ = find_first(first, end_, not_plain);
  if (at_ == end_ || *at_ != '"') return decode_string(first);
  return {first, at_++};
}

std::string_view JsonReader::key() {
  const auto name = quoted();
  if (!take(':')) expected("':'");
  return name;
}

void JsonReader::skip() {
  switch (peek()) {
    case Kind::null:
      if (!take_null()) expected("null");
      break;
    case Kind::boolean:
      boolean();
      break;
    case Kind::number:
      number_text();
      break;
    case Kind::string:
      string();
      break;
    case Kind::array:
      for (bool more = open_array(); more; more = next_item()) skip();
      break;
    case Kind::object:
      for (bool more = open_object(); more; more = next_member()) {
        key();
        skip();
      }
      break;
  }
}

void JsonReader::finish() {
  next();
  if (at_ != end_) expected("the end of the line");
}

char JsonReader::next_after_whitespace() {
  while (at_ != end_ && (*at_ == ' ' || *at_ == '\t' || *at_ == '\r' || *at_ == '\n')) ++at_;
  return at_ == end_ ? '\0' : *at_;
}

bool JsonReader::take_word(std::string_view word) {
  if (!std::string_view(at_, end_).starts_with(word)) return false;
  at_ += word.size();
  return true;
}

std::string_view JsonReader::number_text() {
  const char sign = next();
  if (sign != '-' && (sign < '0' || sign > '9')) expected("a number");
  const char* first = at_;
  const char* at = sign == '-' ? first + 1 : first;
  at = at != end_ && *at == '0' ? at + 1 : after_digits(at);
  if (at != end_ && *at == '.') at = after_digits(at + 1);
  if (at != end_ && (*at == 'e' || *at == 'E')) {
    ++at;
    at = after_digits(at != end_ && (*at == '+' || *at == '-') ? at + 1 : at);
  }
  at_ = at;
  return {first, at};
}

inline const char* JsonReader::after_digits(const char* first) {
  const char* last = find_first(first, end_, not_digit);
  if (last != first) return last;
  at_ = first;
  expected("a digit");
}

double JsonReader::to_double(std::string_view text) {
  double value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ec == std::errc{}) return value;
  // from_chars reports underflow and overflow alike, and only overflow is an error here.
  value = std::strtod(std::string(text).c_str(), nullptr);
  if (std::isfinite(value)) return value;
  at_ = text.begin();
  expected("a number in the range of a double");
}

std::string_view JsonReader::decode_string(const char* first) {
  unescaped_.assign(first, at_);
  while (!take_word("\"")) {
    if (at_ == end_ || static_cast<unsigned char>(*at_) < ' ') expected("the rest of a string");
    if (take_word("\\")) {
      append_escape();
    } else {
      append_multibyte();
    }
    const char* plain = at_;
    at_ = find_first(plain, end_, not_plain);
    unescaped_.append(plain, at_);
  }
  return unescaped_;
}

void JsonReader::append_escape() {
  if (take_word("u")) {
    append_utf8(unescaped_, code_point());
    return;
  }
  constexpr std::string_view letters = "\"\\/bfnrt";
  constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
  const auto index = at_ == end_ ? std::string_view::npos : letters.find(*at_);
  if (index == std::string_view::npos) expected("an escape");
  unescaped_ += meanings[index];
  ++at_;
}

void JsonReader::append_multibyte() {
  const auto lead = static_cast<unsigned char>(*at_);
  const int bytes = std::countl_one(lead);
  if (bytes < 2 || bytes > 4 || bytes > end_ - at_) expected("UTF-8");
  char32_t code = lead & (0x7fU >> bytes);
  for (int index = 1; index < bytes; ++index) code = (code << 6U) | (static_cast<unsigned char>(at_[index]) & 0x3fU);
  // Encoding the character again and comparing detects both overlong forms and invalid continuation bytes.
  const auto before = unescaped_.size();
  append_utf8(unescaped_, code);
  if (is_surrogate(code) || code > 0x10ffff || !take_word(std::string_view(unescaped_).substr(before))) {
    expected("UTF-8");
  }
}

char32_t JsonReader::code_point() {
  const auto high = code_unit();
  if (!is_surrogate(high)) return high;
  const char32_t low = high < 0xdc00 && take_word("\\u") ? code_unit() : 0;
  if (low < 0xdc00 || low > 0xdfff) expected("a whole surrogate pair");
  return 0x10000 + ((high - 0xd800) << 10U) + (low - 0xdc00);
}

char32_t JsonReader::code_unit() {
  std::uint16_t unit = 0;
  if (end_ - at_ < 4 || std::from_chars(at_, at_ + 4, unit, 16).ptr != at_ + 4) expected("four hexadecimal digits");
  at_ += 4;
  return unit;
}

void JsonReader::expected(const char* what) const {
  if (at_ == end_) throw UsageError(fmt::format("the line ends where {} was expected", what));
  throw UsageError(fmt::format("{} was expected at column {}", what, at_ - begin_ + 1));
}

void JsonReader::throw_item_limit() const {
  throw UsageError(fmt::format("the items up to column {} exceed the limit of {} in memory", at_ - begin_ + 1,
                               format_bytes(max_item_bytes_)));
}

}  // namespace gpuqual
