#pragma once

#include "analysis/compare/comparison.hpp"
#include "analysis/verdict.hpp"

namespace gpuqual {

/// The verdict that follows from the findings and times of a comparison, and from `coverage`, the reasons that
/// `coverage_of` gave.
Verdict judge_comparison(const Comparison& comparison, const Verdict& coverage, bool allow_skips);

}  // namespace gpuqual
