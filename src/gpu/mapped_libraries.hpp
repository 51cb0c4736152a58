#pragma once

#include <vector>

#include "results/machine.hpp"

namespace gpuqual {

/// The vendor libraries, the driver's libcuda and the FFTW that are in this process now, whoever loaded them.
std::vector<Library> mapped_libraries();

}  // namespace gpuqual
