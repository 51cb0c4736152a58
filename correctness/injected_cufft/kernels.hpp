#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "harness/rows.hpp"

namespace gpuqual::injected {

/// Increases one scalar by at least 1.
template <class Real>
cudaError_t corrupt_scalar(Real* scalar, cudaStream_t stream);
/// Changes one scalar by one unit in the last place.
template <class Real>
cudaError_t flip_last_bit(Real* scalar, cudaStream_t stream);
/// Rounds each scalar to `bits` significant bits, and skips padding.
template <class Real>
cudaError_t round_to_bits(Real* array, const Rows& rows, int bits, cudaStream_t stream);

cudaError_t hold_stream(std::int64_t duration_ns, cudaStream_t stream);
/// Records the GPU's clock. A process has only one stamp, so two streams must not use it at once.
cudaError_t stamp_time(cudaStream_t stream);
/// Holds the stream for `share` of the time since the stamp, plus `offset_ns`, if that is positive.
cudaError_t linger(float share, std::int64_t offset_ns, cudaStream_t stream);
/// Waits for the GPU, and reads the time from the stamp to the start of the last `linger`.
cudaError_t read_stamped_ns(std::int64_t& elapsed_ns);

/// Loads a module with 768 MiB of global data into the current context, once in a process. The driver takes that memory
/// without any allocation call.
void load_large_module();

}  // namespace gpuqual::injected
