#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/run_set/impl_comparison.hpp"
#include "report/site/contents.hpp"

namespace gpuqual {

/// Those that the run has figures for: time, memory and error against size, and implementations side by side.
Gallery family_plots(const Contents& contents, std::size_t family, std::size_t run);

/// The first of them: one for each form that was timed at many sizes, the fullest first, and one for the rest.
std::vector<Plot> time_plots(const Contents& contents, std::size_t family, std::size_t run);

/// Its `impl`; for the default, the library that it calls or "own kernel".
std::string implementation_name(const CaseAcrossRuns& one);

/// How many times as long as the best it takes. A noisy factor has one digit, and the mark of this legend.
std::string factor_text(const ImplComparison::Entry& one, const ImplComparison::Entry& best);
inline constexpr std::string_view rough_factor_legend = "≈: the rounds of one of the two times spread by over 25%.";

}  // namespace gpuqual
