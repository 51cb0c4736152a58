#pragma once

#include <memory>

#include "gpuqual/workload.hpp"

namespace gpuqual::contract {

/// Makes the case for an id of this form:
/// contract/<test>/<c2c|r2c|c2r>/<f32|f64>/<N[xN[xN]]>[/batch=B][/inplace][/inverse][/cycles=N][/here]
std::unique_ptr<Case> make_case(CaseId& id);

}  // namespace gpuqual::contract
