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

/// A case id as a family reads it: first the fixed parts in order, then the options in any order. Reading also builds
/// the canonical form, so no family writes one. Every member throws UsageError, naming the id, for what it cannot read.
class CaseId {
 public:
  using Choices = std::initializer_list<std::string_view>;

  explicit CaseId(std::string_view text);

  [[nodiscard]] const std::string& family() const { return fixed_.front(); }

  /// The next fixed part, as an index into `choices`. `what` names the part in messages.
  std::size_t word(std::string_view what, Choices choices);
  /// The same as `word`, for choices that come from a table.
  std::size_t word_among(std::string_view what, std::span<const std::string_view> choices);
  /// Reads the next fixed part, which must name one of the `allowed` element types.
  Precision precision(std::initializer_list<Precision> allowed);
  /// The next fixed part as `N[xN...]`. The product of the sizes is at most `max_count`.
  std::vector<std::uint64_t> shape(std::size_t max_rank);

  bool flag(const std::string& name);
  /// `key=N`, from 1 to `max_count`.
  std::uint64_t count(const std::string& key, std::uint64_t fallback);
  /// `key=D`, a plain decimal such as 0.25, with `m` for minus.
  double decimal(const std::string& key, double fallback);
  /// `key=word`, as an index into `choices`, the first of which is the default.
  std::size_t choice(const std::string& key, Choices choices);
  /// `key=NxN...`, with as many sizes as `fallback` has, under the limit of `shape`. A single N stands for all of them.
  std::vector<std::uint64_t> sizes(const std::string& key, const std::vector<std::uint64_t>& fallback);
  /// Refuses an option, if it is there, that only other cases of the family have. `owners` names them.
  void reserve(const std::string& key, std::string_view owners) const;

  /// Declares that an option changes how the work is done and not its answer, as `inplace` and `impl` do.
  void exclude_from_seed(const std::string& key);

  /// Refuses every part that was not read.
  void finish() const;
  [[noreturn]] void refuse(std::string_view cause) const;

  [[nodiscard]] std::string canonical() const;
  /// The canonical id of the same work under another implementation.
  [[nodiscard]] std::string with_impl(std::string_view impl) const;
  /// The canonical id without the options that are excluded from the seed.
  [[nodiscard]] std::string problem() const;

  /// Leaves room to multiply a count by an element's size and by a work-area factor within 64 bits.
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
  std::map<std::string, std::string> options_;  // key -> its canonical part, for those not at their default
  std::vector<std::string> keys_read_;
  std::set<std::string> unseeded_{"inplace", "impl"};
};

}  // namespace gpuqual
