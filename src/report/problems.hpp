#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/case_result.hpp"

namespace gpuqual {

struct ProblemDetail {
  std::string text;
  std::string id;  ///< The id of the case that `text` starts with, or empty.
};

struct Problem {
  std::string text;
  std::string id;      ///< The id of the case that `text` starts with, or empty.
  std::string repeat;  ///< The command that reproduces the problem, or empty.
  std::vector<ProblemDetail> details;
};

inline constexpr const char* known_failures_title = "Known failures";

struct ProblemList {
  std::string title;
  std::vector<Problem> problems;
};

/// Lists a run's failures, errors, too-large and unsupported cases, and known failures, leaving out empty lists. A list
/// longer than `most` is cut and ends with a count of the rest, but every known issue is named.
std::vector<ProblemList> problem_lists(const CaseResults& cases, std::size_t most);

}  // namespace gpuqual
