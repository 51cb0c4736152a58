#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/survey/rivals.hpp"
#include "report/site/contents.hpp"

namespace gpuqual {

/// Those that the run has figures for: time, memory and error against size, and implementations side by side.
Gallery family_plots(const Contents& contents, std::size_t family, std::size_t run);

/// The first of them: one for each form that was timed at many sizes, the fullest first, and one for the rest.
std::vector<Plot> time_plots(const Contents& contents, std::size_t family, std::size_t run);

/// "cublas", or "default"
std::string implementation_name(const SurveyedCase& one);

}  // namespace gpuqual
