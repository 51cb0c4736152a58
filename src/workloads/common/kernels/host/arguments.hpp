#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "gpuqual/errors.hpp"

namespace gpuqual {

template <class Problem>
Problem validated(const Problem& problem) {
  validate(problem);
  return problem;
}

/// Throws UsageError if a size is 0, or if the product of the sizes and `count` exceeds 2^48.
void require_sizes(const std::vector<std::uint64_t>& shape, std::uint64_t count = 1);

/// Throws UsageError unless the budget is at least `least_bytes`.
void require_budget(std::size_t budget_bytes, std::size_t least_bytes);

/// Throws UsageError for a null pointer. In a kernel it would cause a sticky error, which only a new process clears.
inline void require_array(const void* array, const std::string& name) {
  if (array == nullptr) throw UsageError("the pointer to the " + name + " is null");
}

}  // namespace gpuqual
