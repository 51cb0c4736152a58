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
/// nlohmann's parser copies every token and converts every number with strtod, wanted or not. Even with a SAX handler
/// that does nothing, it takes several times as long over a large record as this takes to decode it.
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

  /// Of the next value, which stays unread.
  Kind peek();
  /// Reads the next value only if it is null.
  bool take_null() { return next() == 'n' && take_word("null"); }
  bool boolean();
  double number();
  /// A whole number in the range of T, however it is written.
  template <std::integral T>
  T integer();
  /// Valid until the next call on this reader, as is a key.
  std::string_view string();
  /// Checks the next value and drops it.
  void skip();

  /// These four return whether a member or an item follows.
  bool open_object() { return open('{', '}', "an object"); }
  bool next_member() { return go_on('}', "',' or '}'"); }
  bool open_array() { return open('[', ']', "an array"); }
  bool next_item() { return go_on(']', "',' or ']'"); }
  std::string_view key();

  /// Counts the memory that the caller is about to take for an item, and throws once the sum exceeds `max_item_bytes`.
  void count_item(std::size_t bytes) {
    item_bytes_ += bytes;
    if (item_bytes_ > max_item_bytes_) refuse_item();
  }

  /// Requires that only whitespace is left.
  void finish();

 private:
  /// The first byte after any whitespace, or 0 at the end.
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
  bool go_on(char closing, const char* what) {
    if (take(',')) return true;
    if (!take(closing)) expected(what);
    --depth_;
    return false;
  }

  std::string_view number_text();
  const char* after_digits(const char* first);
  double to_double(std::string_view text);

  std::string_view quoted();
  std::string_view unusual_string(const char* first);
  void append_escape();
  void append_multibyte();
  char32_t code_point();
  char32_t code_unit();

  [[noreturn]] void expected(const char* what) const;
  [[noreturn]] void refuse_item() const;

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
