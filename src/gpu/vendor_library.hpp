#pragma once

#include <initializer_list>
#include <string_view>

#include "gpu/shared_library.hpp"

// Where NVIDIA's libraries come from. `major` is the version in the headers of the build. Unless the toolkit that built
// gpuqual has the library, the next version will do as well, so that a build with CUDA 12 runs with 13.
namespace gpuqual {

/// From the toolkit of the build; else from the one that CUDA_HOME, CUDA_PATH or CUDA_ROOT names, or whose nvcc is on
/// the PATH, unless it is older; else from the system; else from `--toolkit` or /usr/local/cuda.
SharedLibrary load_default_library(std::string_view name, int major);
/// The one that `--toolkit` supplies, whatever its version; else one on LD_LIBRARY_PATH; else the default. `needs`
/// names the libraries that it links, each after those that it needs in turn, for when the loader cannot find them.
SharedLibrary load_library_under_test(std::string_view name, int major,
                                      std::initializer_list<std::string_view> needs = {});

}  // namespace gpuqual
