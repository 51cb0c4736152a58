#pragma once

#include <string>

#include "core/run.hpp"
#include "report/table.hpp"

namespace gpuqual {

/// Every field that is set, as a column of names and a column of values.
Table machine_table(const Machine& machine);

/// The machine of a run with every library that was mapped, and without the host's name or the card's UUID.
Machine publishable_machine(const Run& run);

/// Card, driver, the libraries under test and the CPU.
std::string machine_line(const Run& run);

}  // namespace gpuqual
