#pragma once

#include "gpuqual/cufft.hpp"

namespace gpuqual::injected {

/// The library that the stand-in forwards to: the file that GPUQUAL_REAL_CUFFT names, or else the default cuFFT.
/// Throws Error if it cannot be loaded.
const Cufft& real_cufft();

}  // namespace gpuqual::injected
