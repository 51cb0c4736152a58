#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "gpuqual/random.hpp"

// Each function enqueues one kernel and does not wait for it.
namespace gpuqual::machine {

/// Sets word i to `random_bits(seed, i)`.
[[nodiscard]] cudaError_t fill_words(std::uint64_t* words, std::uint64_t count, Seed seed, cudaStream_t stream);

template <class Real>
struct FmaStep {
  Real factor;
  Real term;
};

/// Each thread applies `step` to its chains `fma_steps` times, and stores their sum.
template <class Real>
[[nodiscard]] cudaError_t run_fma_chains(const Real* starts, FmaStep<Real> step, Real* sums, cudaStream_t stream);

[[nodiscard]] cudaError_t increment(std::uint64_t* counter, cudaStream_t stream);

}  // namespace gpuqual::machine
