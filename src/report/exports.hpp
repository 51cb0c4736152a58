#pragma once

#include <string>
#include <vector>

#include "analysis/figures.hpp"
#include "analysis/verdict.hpp"

// The files that programs read. `cases` and `verdict` are those of `run`.
namespace gpuqual {

/// A row a case.
std::string results_csv(const Run& run, const std::vector<Figures>& cases);

/// A test for each case and one for the verdict, so that a run that did not pass is never green.
std::string junit_xml(const std::vector<Figures>& cases, const Verdict& verdict);

/// Google Benchmark's format, with each round as a repetition.
std::string benchmark_json(const Run& run);

}  // namespace gpuqual
