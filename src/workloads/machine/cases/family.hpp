#pragma once

#include <memory>

#include "gpuqual/workload.hpp"

/// The ceilings of the GPU, to hold other cases against.
namespace gpuqual::machine {

///     machine/<copy|upload|download>[/bytes=N]
///     machine/fma/<f32|f64>
///     machine/launch[/count=N]
std::unique_ptr<Case> make_case(CaseId& id);

}  // namespace gpuqual::machine
