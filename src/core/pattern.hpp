#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

/// The most ids that one selection may expand to.
inline constexpr std::size_t max_cases = 1'000'000;

/// A line of a suite or a CASE argument. It may hold `{a,b}`, `{1..9}` and `2^27+1`, or be a bare size such as
/// `512x512`. Throws UsageError for one that is malformed or ambiguous.
class Pattern {
 public:
  explicit Pattern(std::string_view text);

  /// How many ids it stands for, known without making them. Never more than `max_cases`.
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Their families have yet to read these ids.
  [[nodiscard]] std::vector<std::string> expand() const;

 private:
  std::string text_;
  bool bare_ = false;
  std::size_t size_ = 0;
};

}  // namespace gpuqual
