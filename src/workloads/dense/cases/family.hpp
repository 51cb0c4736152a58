#pragma once

#include <memory>

#include "gpuqual/workload.hpp"

namespace gpuqual::dense {

/// Makes the case for an id of this form, where routine_table.cpp lists the routines:
/// dense/<routine>/<element type>/<N>[/batch=B][/option...][/impl=lapack]
std::unique_ptr<Case> make_case(CaseId& id);

}  // namespace gpuqual::dense
