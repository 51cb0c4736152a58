#pragma once

#include "report/comparison_report.hpp"
#include "runner/request.hpp"

// Each returns the exit status.
namespace gpuqual {

/// The two runs of `compare`, or the two stacks of `ab`.
struct Pair {
  std::filesystem::path before;
  std::filesystem::path after;
  Format format = Format::terminal;
};

int compare_verb(const Request& request, const Pair& runs);
int ab_verb(const Request& request, const Pair& sides);
int run_verb(const Request& given, Format format);
int list_verb(const Request& request);
int doctor_verb(const Request& request);

}  // namespace gpuqual
