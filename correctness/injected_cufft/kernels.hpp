#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "harness/rows.hpp"

namespace gpuqual::injected {

/// Moves one scalar by at least 1.
template <class Real>
cudaError_t spoil_scalar(Real* scalar, cudaStream_t stream);
/// Changes one scalar by one unit in the last place.
template <class Real>
cudaError_t flip_last_bit(Real* scalar, cudaStream_t stream);
/// Keeps so many significant bits of each scalar, and leaves padding alone.
template <class Real>
cudaError_t round_to_bits(Real* array, const Rows& rows, int bits, cudaStream_t stream);

cudaError_t hold_stream(std::int64_t duration_ns, cudaStream_t stream);
/// Notes the GPU's time. There is one stamp in a process, so streams must take turns.
cudaError_t stamp_time(cudaStream_t stream);
/// Holds the stream for `share` of the time since the stamp, plus `offset_ns`, if that comes to more than nothing.
cudaError_t linger(float share, std::int64_t offset_ns, cudaStream_t stream);
/// The time since the stamp that the last `linger` found. Waits for the GPU.
cudaError_t read_stamped_ns(std::int64_t& elapsed_ns);

}  // namespace gpuqual::injected
