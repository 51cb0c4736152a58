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

/// Throws UsageError unless no size is 0 and they multiply to at most 2^48 with `count`.
void require_sizes(const std::vector<std::uint64_t>& shape, std::uint64_t count = 1);

/// Throws UsageError unless the budget is at least `least_bytes`.
void require_budget(std::size_t budget_bytes, std::size_t least_bytes);

/// A kernel that met the null pointer would leave an error that only a new process recovers from.
inline void require_array(const void* array, const std::string& name) {
  if (array == nullptr) throw UsageError("the pointer to the " + name + " is null");
}

}  // namespace gpuqual
