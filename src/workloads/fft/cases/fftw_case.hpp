#pragma once

#include <memory>
#include <string>

#include "gpuqual/workload.hpp"
#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::fft {

/// Cases with the same `id` share one measured plan.
std::unique_ptr<Case> make_fftw_case(const Transform& transform, const Description& description, const std::string& id);

}  // namespace gpuqual::fft
