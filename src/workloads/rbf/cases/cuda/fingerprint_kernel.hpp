#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "workloads/rbf/cases/fingerprint.hpp"

namespace gpuqual::rbf::testbed {

cudaError_t write_fingerprints(const Fingerprints& of, std::uint64_t count, std::uint64_t* to, cudaStream_t stream);

}  // namespace gpuqual::rbf::testbed
