#pragma once

#include <string>
#include <utility>
#include <vector>

#include "analysis/run_result.hpp"
#include "report/table.hpp"
#include "results/run.hpp"

namespace gpuqual {

/// Tabulates every field that is set, as a column of names and a column of values.
Table machine_table(const Machine& machine);

/// Tabulates several named machines, with one column of values for each.
Table machines_table(const std::vector<std::pair<std::string, Machine>>& machines);

/// Summarises the GPU, the driver, the libraries under test and the CPU on one line.
std::string machine_line(const RunResult& run);
/// Summarises a machine on one line, with the versions of the given libraries.
std::string machine_line(const Machine& machine, const std::vector<std::string>& libraries);

}  // namespace gpuqual
