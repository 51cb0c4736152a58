#pragma once

#include "gpu/shared_library.hpp"
#include "gpuqual/cufft.hpp"

namespace gpuqual {

/// Throws Error if `library` lacks one of the functions.
Cufft bind_cufft(const SharedLibrary& library);

}  // namespace gpuqual
