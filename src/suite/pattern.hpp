#pragma once

#include <cstddef>
#include <cstdint>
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
  /// Plain text, the inside of `{a,b}`, or, with no words, the `count` numbers of `{first..last}`.
  struct Piece {
    std::vector<std::string> words;
    std::uint64_t first = 0;
    std::uint64_t count = 0;
  };

  explicit Pattern(std::string_view text);

  /// How many ids it stands for, known without making them. Never more than `max_cases`.
  [[nodiscard]] std::size_t size() const { return size_; }
  /// One of them, which its family has yet to read. Made one by one, a million mistyped ids cost no more than the
  /// first.
  [[nodiscard]] std::string at(std::size_t index) const;

  struct Largest {
    std::size_t index;
    double weight;  ///< Grows with the product of the id's numbers.
  };
  /// The id that is likeliest to overflow, found by trying each brace on its own.
  [[nodiscard]] Largest largest() const;

 private:
  std::vector<Piece> pieces_;
  bool bare_ = false;
  std::size_t size_ = 0;
};

}  // namespace gpuqual
