#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/figures.hpp"

namespace gpuqual {

struct Problem {
  std::string text;
  std::string repeat;  ///< A command, or empty.
};

struct ProblemList {
  std::string title;
  std::vector<Problem> problems;
};

/// Failures and errors, known failures, and the skips that have a reason of their own. No list is empty. One that
/// would be longer than `most` ends with a count of the rest.
std::vector<ProblemList> problem_lists(const std::vector<Figures>& cases, std::size_t most);

}  // namespace gpuqual
