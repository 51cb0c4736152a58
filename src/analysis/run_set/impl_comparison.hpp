#pragma once

#include <string_view>
#include <vector>

#include "analysis/run_set/run_set.hpp"

namespace gpuqual {

/// The undisturbed times of several implementations of the same work in one run. It points into a `RunSet`.
struct ImplComparison {
  struct Entry {
    const CaseAcrossRuns* row = nullptr;
    double time_ms = 0;
    const CaseResult* result = nullptr;
  };

  std::string_view work;       ///< The case id without its `impl` option.
  std::vector<Entry> entries;  ///< Has at least two entries, fastest first.
};

/// Returns the comparisons sorted by number of implementations and then by size, both descending.
std::vector<ImplComparison> impl_comparisons_in(const Family& family, std::size_t run);

}  // namespace gpuqual
