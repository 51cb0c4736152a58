#pragma once

#include <string>
#include <utility>
#include <vector>

#include "analysis/run_result.hpp"
#include "report/table.hpp"
#include "results/run.hpp"

namespace gpuqual {

/// Every field that is set, as a column of names and a column of values.
Table machine_table(const Machine& machine);

/// The same with a column for each machine, under its name.
Table machines_table(const std::vector<std::pair<std::string, Machine>>& machines);

/// GPU, driver, the libraries under test and the CPU.
std::string machine_line(const RunResult& run);
/// The same, naming those libraries.
std::string machine_line(const Machine& machine, const std::vector<std::string>& libraries);

}  // namespace gpuqual
