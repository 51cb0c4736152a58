#pragma once

#include <string_view>
#include <vector>

#include "analysis/run_set/run_set.hpp"

namespace gpuqual {

/// Implementations of the same work that one run timed undisturbed. It points into its survey.
struct ImplComparison {
  struct Entry {
    const CaseAcrossRuns* row = nullptr;
    double time_ms = 0;
    double spread = 0;

    [[nodiscard]] bool noisy() const { return spread > 0.25; }
  };

  std::string_view work;       ///< Their id without `impl`.
  std::vector<Entry> entries;  ///< At least two, the fastest first.
};

/// Those with the most implementations first, and then the largest.
std::vector<ImplComparison> impl_comparisons_in(const Family& family, std::size_t run);

}  // namespace gpuqual
