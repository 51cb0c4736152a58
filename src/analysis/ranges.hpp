#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace gpuqual {

/// `std::ranges::count_if` with an unsigned result.
std::size_t count_where(const auto& range, const auto& holds) {
  return static_cast<std::size_t>(std::ranges::count_if(range, holds));
}

/// Applies `function`, which may be a pointer to a member, to each element.
auto map_to_vector(const auto& range, const auto& function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *range.begin()))>> results;
  results.reserve(range.size());
  for (const auto& element : range) results.push_back(std::invoke(function, element));
  return results;
}

}  // namespace gpuqual
