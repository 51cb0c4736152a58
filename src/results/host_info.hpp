#pragma once

#include <map>
#include <string>

#include "results/machine.hpp"

namespace gpuqual {

HostInfo describe_host();

/// The recorded environment variables that change results or speed. Those that only select a GPU or a toolkit, or name
/// a job's own directories, are left out.
std::map<std::string, std::string> result_variables(const HostInfo& host);

}  // namespace gpuqual
