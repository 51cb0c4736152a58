#pragma once

#include <string>

#include "results/results.hpp"

namespace gpuqual::contract {

/// Checks a case in a new worker that has no cache of compiled kernels. A crash or a hang is the result's status.
CheckResult check_apart(const std::string& id);

}  // namespace gpuqual::contract
