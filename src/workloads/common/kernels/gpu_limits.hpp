#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "workloads/common/kernels/pieces.hpp"

namespace gpuqual {

/// The properties of a GPU that decide the size of a launch.
struct GpuLimits {
  unsigned multiprocessors = 0;
  std::size_t shared_bytes_per_block = 0;
  double fp64_speed = 0;  ///< An estimate of the FP64 rate, as a fraction of an H100's.
};

GpuLimits current_gpu();

/// Returns how many items to put in one launch, given the time of each on an H100. A launch then takes about 20 ms,
/// which hides the launch overhead and stays well below a display's watchdog timeout.
std::uint64_t items_per_launch(const GpuLimits& gpu, double h100_ns_per_item);

}  // namespace gpuqual
