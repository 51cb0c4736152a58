#pragma once

#include <string_view>

namespace gpuqual {

/// Returns the CUDA release that shipped a version of a library under test, such as "13.0" for cuFFT 12.0.0.61. Returns
/// "" for a version that the table lacks: the numbers follow no rule, so a guess could name the wrong release.
std::string_view cuda_release_of(std::string_view library, std::string_view version);

}  // namespace gpuqual
