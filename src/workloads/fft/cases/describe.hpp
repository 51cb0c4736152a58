#pragma once

#include "gpuqual/description.hpp"
#include "workloads/fft/cases/request.hpp"
#include "workloads/fft/cases/staging.hpp"

namespace gpuqual::fft {

Description describe_fftw(const Transform& transform);
/// These two are without a baseline.
Description describe_cufft(const Request& request);
Description describe_staged(const Staging& staging);

}  // namespace gpuqual::fft
