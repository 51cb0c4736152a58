#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpuqual/precision.hpp"

namespace gpuqual {

/// The parser with which a family reads a case id: first the fixed parts in order, then the options in any order.
/// Reading also builds the canonical id, so no family formats one. Invalid input throws a UsageError that names the id.
class CaseId {
 public:
  using Choices = std::initializer_list<std::string_view>;

  explicit CaseId(std::string_view text);

  [[nodiscard]] const std::string& family() const { return fixed_.front(); }

  /// Reads the next fixed part and returns its index in `choices`. `what` names the part in error messages.
  std::size_t word(std::string_view what, Choices choices);
  /// Does the same as `word`, for choices that come from a table.
  std::size_t word_among(std::string_view what, std::span<const std::string_view> choices);
  /// Reads the next fixed part, which must name one of the `allowed` element types.
  Precision precision(std::initializer_list<Precision> allowed);
  /// Reads the next fixed part as `N[xN...]`. The product of the sizes is at most `max_count`.
  std::vector<std::uint64_t> shape(std::size_t max_rank);

  /// Reads an option without a value, such as `inplace`, and returns true if it is present.
  bool flag(const std::string& name);
  /// Reads `key=N`, where N is from 1 to `max_count`. Returns `fallback` if the option is absent.
  std::uint64_t count(const std::string& key, std::uint64_t fallback);
  /// Reads `key=D`, where D is a plain decimal such as 0.25, with `m` for a minus sign.
  double decimal(const std::string& key, double fallback);
  /// Reads `key=word` and returns the word's index in `choices`. The first choice is the default.
  std::size_t choice(const std::string& key, Choices choices);
  /// Reads `key=NxN...`, with as many axes as `fallback` and the size limit of `shape`. One N sets every axis.
  std::vector<std::uint64_t> sizes(const std::string& key, const std::vector<std::uint64_t>& fallback);
  /// Throws if the id has an unread option `key`, which only other cases of the family take. `owners` names them.
  void reserve(const std::string& key, std::string_view owners) const;

  /// Keeps an option from changing the input. Use it for one that changes only the method, as `inplace` and `impl` do.
  void exclude_from_seed(const std::string& key);

  /// Throws if any part of the id was not read.
  void finish() const;
  /// Throws a UsageError with the id and `cause`.
  [[noreturn]] void refuse(std::string_view cause) const;

  /// The id as read so far, with its options in a fixed order and without those at their defaults.
  [[nodiscard]] std::string canonical() const;
  /// The canonical id of the same work under another implementation.
  [[nodiscard]] std::string with_impl(std::string_view impl) const;
  /// The canonical id without the options that are excluded from the seed. The input is seeded from this text.
  [[nodiscard]] std::string problem() const;

  /// The largest count or size. It leaves room to multiply one by an element's size and by a work-area factor within 64
  /// bits.
  static constexpr std::uint64_t max_count = std::uint64_t{1} << 48U;

 private:
  std::string next_part(std::string_view what);
  std::string take_option(const std::string& key);
  [[nodiscard]] std::size_t index_of(std::string_view text, std::string_view what,
                                     std::span<const std::string_view> choices) const;
  [[nodiscard]] std::uint64_t to_count(std::string_view digits, std::string_view what) const;
  [[nodiscard]] std::vector<std::uint64_t> to_sizes(const std::vector<std::string>& numbers,
                                                    std::string_view what) const;
  [[nodiscard]] std::string spell(const std::set<std::string>& omitted) const;

  std::string text_;
  std::vector<std::string> unread_;
  std::vector<std::string> fixed_;
  std::map<std::string, std::string> options_;  // The canonical text of each non-default option, by key.
  std::vector<std::string> keys_read_;
  std::set<std::string> unseeded_{"inplace", "impl"};
};

}  // namespace gpuqual
