#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/case_result.hpp"

namespace gpuqual {

struct Remark {
  std::string text;
  std::string id;  ///< Of the case that the text starts with, or empty.
};

struct Problem {
  std::string text;
  std::string id;      ///< As in a remark.
  std::string repeat;  ///< A command, or empty.
  std::vector<Remark> details;
};

inline constexpr const char* known_failures_title = "Known failures";

struct ProblemList {
  std::string title;
  std::vector<Problem> problems;
};

/// Failures and errors, the skips that have a reason of their own, and known failures. No list is empty. One that
/// would be longer than `most` ends with a count of the rest, but every known issue is named.
std::vector<ProblemList> problem_lists(const CaseResults& cases, std::size_t most);

}  // namespace gpuqual
