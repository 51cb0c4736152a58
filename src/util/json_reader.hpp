#pragma once

#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace gpuqual {

/// Reads strict JSON (RFC 8259) one value at a time, and throws UsageError for anything else.
///
/// nlohmann's parser is too slow for large records: it copies every token and converts every number with strtod. Even
/// with a SAX handler that does nothing, it takes several times as long as this reader takes to decode the record.
///
///     for (bool more = reader.open_object(); more; more = reader.next_member()) {
///       if (reader.key() == "id") id = reader.string(); else reader.skip();
///     }
class JsonReader {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };
  static constexpr int max_depth = 256;

  /// `text` must outlive the reader, and may start with a byte-order mark.
  explicit JsonReader(std::string_view text, std::size_t max_item_bytes = std::numeric_limits<std::size_t>::max());

  /// Returns the kind of the next value without consuming it.
  Kind peek();
  /// Consumes the next value and returns true if it is null.
  bool take_null() { return next() == 'n' && take_word("null"); }
  bool boolean();
  double number();
  /// Reads a whole number in the range of T. Forms such as 1.0 and 1e3 are accepted.
  template <std::integral T>
  T integer();
  /// The views that `string` and `key` return are valid until the next call on this reader.
  std::string_view string();
  /// Validates the next value and discards it.
  void skip();

  /// Each of these four functions returns true if another member or item follows.
  bool open_object() { return open('{', '}', "an object"); }
  bool next_member() { return next_in_container('}', "',' or '}'"); }
  bool open_array() { return open('[', ']', "an array"); }
  bool next_item() { return next_in_container(']', "',' or ']'"); }
  std::string_view key();

  /// Counts the memory that the caller is about to allocate for an item. Throws if the total exceeds `max_item_bytes`.
  void count_item(std::size_t bytes) {
    item_bytes_ += bytes;
    if (item_bytes_ > max_item_bytes_) throw_item_limit();
  }

  /// Throws unless only whitespace is left.
  void finish();

 private:
  /// Skips whitespace and returns the next byte, or 0 at the end of the text.
  char next() { return at_ != end_ && *at_ > ' ' ? *at_ : next_after_whitespace(); }
  char next_after_whitespace();
  bool take(char wanted) {
    if (next() != wanted) return false;
    ++at_;
    return true;
  }
  bool take_word(std::string_view word);

  bool open(char opening, char closing, const char* what) {
    if (!take(opening)) expected(what);
    if (depth_ == max_depth) expected("less deeply nested JSON");
    if (take(closing)) return false;
    ++depth_;
    return true;
  }
  bool next_in_container(char closing, const char* what) {
    if (take(',')) return true;
    if (!take(closing)) expected(what);
    --depth_;
    return false;
  }

  std::string_view number_text();
  const char* after_digits(const char* first);
  double to_double(std::string_view text);

  std::string_view quoted();
  std::string_view decode_string(const char* first);
  void append_escape();
  void append_multibyte();
  char32_t code_point();
  char32_t code_unit();

  [[noreturn]] void expected(const char* what) const;
  [[noreturn]] void throw_item_limit() const;

  const char* begin_;
  const char* at_;
  const char* end_;
  int depth_ = 0;
  std::size_t item_bytes_ = 0;
  std::size_t max_item_bytes_;
  std::string unescaped_;
};

template <std::integral T>
T JsonReader::integer() {
  const auto text = number_text();
  T whole{};
  if (const auto [end, error] = std::from_chars(text.begin(), text.end(), whole); end == text.end()) {
    if (error == std::errc{}) return whole;
  } else if (const double value = to_double(text); value == std::trunc(value)) {
    using Limits = std::numeric_limits<T>;
    if (value >= Limits::min() && value < std::ldexp(1.0, Limits::digits)) return static_cast<T>(value);
  }
  at_ = text.begin();
  expected("a whole number in the range of its field");
}

}  // namespace gpuqual
