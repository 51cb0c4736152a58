#pragma once

#include <memory>

#include "gpuqual/workload.hpp"

namespace gpuqual::dense {

/// dense/<getrf|getrs|getri|matinv|gemm|trsm|potrf|potrs|xgetrf>/<f32|f64>/<N>[/batch=B][/option...][/impl=lapack]
std::unique_ptr<Case> make_case(CaseId& id);

}  // namespace gpuqual::dense
