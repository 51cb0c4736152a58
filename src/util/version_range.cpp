#include "util/version_range.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "gpuqual/errors.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using Numbers = std::vector<std::uint64_t>;

/// Returns the numbers of a dotted version, or an empty list if the text is not one.
Numbers numbers_of(std::string_view version) {
  Numbers numbers;
  for (const auto& part : split(version, '.')) {
    const auto number = parse_unsigned(part);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

/// Returns a key that sorts after every version that starts with `numbers`.
Numbers latest_of(Numbers numbers) {
  numbers.push_back(std::numeric_limits<std::uint64_t>::max());
  return numbers;
}

bool before(const Numbers& a, const Numbers& b) { return std::ranges::lexicographical_compare(a, b); }

}  // namespace

bool VersionRange::holds(std::string_view version) const {
  const auto numbers = numbers_of(version);
  const auto end = numbers_of(last);
  if (numbers.empty() || first.empty() || before(numbers, numbers_of(first))) return false;
  return last.empty() || !before(latest_of(end), latest_of(numbers));
}

std::string VersionRange::text() const {
  if (last.empty() && !first.empty()) return first + " and later";
  return first == last ? first : fmt::format("{} to {}", first, last);
}

VersionRange read_version_range(std::string_view text) {
  const auto plain = lower_case(text);
  const std::string_view ends = plain;
  if (constexpr std::string_view open_end = " and later"; ends.ends_with(open_end)) {
    const auto start = trim(ends.substr(0, ends.size() - open_end.size()));
    if (!numbers_of(start).empty()) return {.first = std::string(start)};
  }
  const auto to = ends.find("to");
  VersionRange range{.first = std::string(trim(ends.substr(0, to))),
                     .last = std::string(trim(to == std::string_view::npos ? ends : ends.substr(to + 2)))};
  const auto first = numbers_of(range.first);
  const auto last = numbers_of(range.last);
  if (first.empty() || last.empty()) {
    throw UsageError(fmt::format(
        R"("{}" is neither a version nor a range such as "12.0 to 12.4.1" or "12.4 and later")", abridged(text)));
  }
  if (before(latest_of(last), first)) throw UsageError(fmt::format("\"{}\" ends before it starts", abridged(text)));
  return range;
}

}  // namespace gpuqual
