#pragma once

#include "analysis/compare/comparison.hpp"
#include "analysis/verdict.hpp"

namespace gpuqual {

/// Derives the verdict from the findings and times of a comparison, and from the reasons that `coverage_of` returned.
Verdict judge_comparison(const Comparison& comparison, const Verdict& coverage, bool allow_skips);

}  // namespace gpuqual
