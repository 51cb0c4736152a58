#pragma once

#include <string>

#include "core/run.hpp"
#include "report/table.hpp"

namespace gpuqual {

/// Every field that is set, as a column of names and a column of values.
Table machine_table(const Machine& machine);

/// Without the host's name or the card's UUID.
Machine publishable(Machine machine);

/// Card, driver, the libraries under test and the CPU.
std::string machine_line(const Run& run);

}  // namespace gpuqual
