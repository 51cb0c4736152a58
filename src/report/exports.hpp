#pragma once

#include <string>
#include <vector>

#include "analysis/run_set/cliffs.hpp"
#include "report/verdict_text.hpp"

// The files that programs read.
namespace gpuqual {

/// The first line of results.csv, and then a row a case. The rows of several runs can follow one another.
std::string results_header();
void append_results(std::string& csv, const RunResult& run, const std::string& node = "");

/// A row for each GPU, and for each run that never came.
std::string fleet_csv(const Fleet& fleet, Privacy privacy);

/// A row for each cliff in each run.
std::string cliffs_csv(const RunSet& run_set, const std::vector<Cliff>& cliffs);

/// A test for each case and one for the verdict, so that a run that did not pass is never green.
std::string junit_xml(const CaseResults& cases, const VerdictText& verdict);

/// Google Benchmark's format, with an entry for each timed case.
std::string benchmark_json(const RunResult& run);

}  // namespace gpuqual
