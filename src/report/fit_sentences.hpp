#pragma once

#include <string>
#include <vector>

#include "report/fit_report.hpp"

// What both forms of an answer of `fit` say in words.
namespace gpuqual::fit {

/// One line: whether it fits, and if not, which part of the need does not.
std::string verdict_line(const Answer& answer);

/// Sentences on the size, the search for the largest, and what was not measured.
std::vector<std::string> remarks_on(const FitReport& report);

/// What taking the alternative means.
std::string explanation_of(const Alternative& alternative);

}  // namespace gpuqual::fit
