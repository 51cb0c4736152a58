#pragma once

#include <string>

namespace gpuqual {

/// Throws Unsupported unless there is an NVRTC whose code the cuFFT under test can link. It must have the major version
/// of cuFFT's nvJitLink, and be no newer.
void require_lto_compiler();

/// Device code for a GPU of that compute capability (90 for 9.0), as input for link-time optimisation by the cuFFT
/// under test. Throws Error with the compiler's log.
std::string compile_for_linking(const std::string& source, int capability);

}  // namespace gpuqual
