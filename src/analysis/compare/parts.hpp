#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "analysis/compare/comparison.hpp"

namespace gpuqual {

/// A comparison of two single runs, as a part of the comparison of two joined runs.
struct ComparisonPart {
  const Comparison* comparison = nullptr;
  std::set<std::string_view> cases;  ///< The cases that are judged by these two runs.
};

/// Gives `joined` the findings, times and jobs of its parts, which point into the single runs.
///
/// Each part supplies its own cases. It also supplies its regressions in any other case, so that a better repeat cannot
/// hide one. If several parts have the same regression, the worst is kept.
void add_parts(Comparison& joined, const std::vector<ComparisonPart>& parts);

}  // namespace gpuqual
