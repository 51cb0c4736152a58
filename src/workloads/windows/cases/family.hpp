#pragma once

#include <memory>

#include "gpuqual/workload.hpp"

namespace gpuqual::windows {

/// windows/<extract|correlate>/<f32|f64>/<RxC>[/option...][/impl=NAME], with the options of docs/workloads.md.
std::unique_ptr<Case> make_case(CaseId& id);

}  // namespace gpuqual::windows
