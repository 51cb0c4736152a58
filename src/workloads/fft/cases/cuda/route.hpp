#pragma once

#include <functional>

#include "workloads/fft/cases/cuda/cufft_plan.hpp"

namespace gpuqual::fft {

/// Enqueues one execution, in the order of the stream that it is given.
using Route = std::function<void(cudaStream_t)>;

/// By that kind of stream. The plan and the arrays must outlive the route.
Route make_route(Streaming streaming, const CufftPlan& plan, void* input, void* output);

}  // namespace gpuqual::fft
