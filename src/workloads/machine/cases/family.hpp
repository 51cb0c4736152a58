#pragma once

#include <memory>

#include "gpuqual/workload.hpp"

/// Measures the GPU's peak bandwidth, FLOP rate and launch rate, with which other cases are compared.
namespace gpuqual::machine {

///     machine/<copy|upload|download>[/bytes=N]
///     machine/fma/<f32|f64>
///     machine/launch[/count=N]
std::unique_ptr<Case> make_case(CaseId& id);

}  // namespace gpuqual::machine
