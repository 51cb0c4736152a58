#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/figures.hpp"

namespace gpuqual {

struct Problem {
  std::string text;
  std::string repeat;  ///< A command, or empty.
  std::vector<std::string> details;
};

struct ProblemList {
  std::string title;
  std::vector<Problem> problems;
};

/// Failures and errors, the skips that have a reason of their own, and known failures. No list is empty. One that
/// would be longer than `most` ends with a count of the rest, but every known issue is named.
std::vector<ProblemList> problem_lists(const std::vector<Figures>& cases, std::size_t most);

}  // namespace gpuqual
