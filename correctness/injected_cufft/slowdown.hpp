#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace gpuqual::injected {

/// Lengthens the work between `begin` and `end` by a share of its time, as two events around it would measure that.
/// Both only enqueue a kernel, so they suit a stream that waits at the timer's gate. What the two launches cost counts
/// towards the share, and is the least that can be added.
class Slowdown {
 public:
  /// The first object in a process measures the cost of those launches, which takes a few milliseconds.
  explicit Slowdown(double share);

  static void begin(cudaStream_t stream);
  void end(cudaStream_t stream) const;

 private:
  float share_;
  std::int64_t offset_ns_ = 0;
};

}  // namespace gpuqual::injected
