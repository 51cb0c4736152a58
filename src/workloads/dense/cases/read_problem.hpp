#pragma once

#include <string_view>

#include "gpuqual/case_id.hpp"
#include "workloads/dense/reference/problem.hpp"

namespace gpuqual::dense {

/// Reads all of an id but `impl`. A routine has only the options that mean something to it.
Problem read_problem(CaseId& id);

std::string_view name_of(Routine routine);

}  // namespace gpuqual::dense
