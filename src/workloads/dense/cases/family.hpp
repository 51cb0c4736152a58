#pragma once

#include <memory>

#include "gpuqual/workload.hpp"

namespace gpuqual::dense {

/// dense/<routine>/<element type>/<N>[/batch=B][/option...][/impl=lapack]
/// The routines are listed in routine_table.cpp.
std::unique_ptr<Case> make_case(CaseId& id);

}  // namespace gpuqual::dense
