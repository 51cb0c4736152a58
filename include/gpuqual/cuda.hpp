#pragma once

#include <cuda_runtime_api.h>

#include <source_location>
#include <string_view>

namespace gpuqual {

/// Throws Error unless `status` is success. With "copying the input" as `doing`, the message reads "copying the input
/// failed", followed by the status.
void check(cudaError_t status, std::string_view doing, std::source_location where = std::source_location::current());

}  // namespace gpuqual
