#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/run_set/impl_comparison.hpp"
#include "report/site/contents.hpp"

namespace gpuqual {

/// Returns the plots that the run has data for: time, memory and error by size, and implementations side by side.
Gallery family_plots(const Contents& contents, std::size_t family, std::size_t run);

/// Returns the plots of time by size: one for each `form_of` that has many sizes, largest first, and one for the rest.
std::vector<Plot> time_plots(const Contents& contents, std::size_t family, std::size_t run);

/// Returns the case's `impl` option or, for the default, the library that it calls or "own kernel".
std::string implementation_name(const CaseAcrossRuns& one);

/// Formats the ratio of a time to the best time. A noisy ratio has one significant digit and starts with "≈".
std::string factor_text(const ImplComparison::Entry& one, const ImplComparison::Entry& best);
inline constexpr std::string_view rough_factor_legend = "≈: the rounds of one of the two times spread by over 25%.";

}  // namespace gpuqual
