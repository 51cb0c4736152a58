#pragma once

#include <memory>

#include "gpuqual/workload.hpp"

namespace gpuqual::ramp {

/// ramp/<f32|f64>/[PROJECTIONSx]ROWSxWIDTH[/key=value...][/impl=rows|padded|fftw]
std::unique_ptr<Case> make_case(CaseId& id);

}  // namespace gpuqual::ramp
