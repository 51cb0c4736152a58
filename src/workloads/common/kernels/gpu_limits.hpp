#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "workloads/common/kernels/pieces.hpp"

namespace gpuqual {

/// What sizes a launch on the current device.
struct GpuLimits {
  unsigned multiprocessors = 0;
  std::size_t shared_bytes_a_block = 0;
  double fp64_speed = 0;  ///< Roughly, as a share of an H100's.
};

GpuLimits current_gpu();

/// How many items to put in one launch, given what each costs on an H100. A launch then takes about 20 ms, which
/// hides the cost of launching and leaves a wide margin to a display's watchdog.
std::uint64_t items_a_launch(const GpuLimits& gpu, double h100_ns_an_item);

}  // namespace gpuqual
