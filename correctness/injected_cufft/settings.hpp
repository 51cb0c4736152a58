#pragma once

#include <cstdint>

namespace gpuqual::injected {

enum class Fault : std::uint8_t {
  none,
  wrong_element,
  last_member,
  idle_repeat,
  overrun,
  input_destroyed,
  low_precision,
  leak,
  work_area,
  heap_leak,
  sulk,
  wrong_stream,
  one_thread,
  rounding,
  divide,
  underrun,
  slow,
  slow_call,
  slow_launches,
  cuda_array,
  large_module,
  host_memory,
  nondeterministic,
  crash,
  hang,
};

struct Settings {
  Fault fault = Fault::none;
  double slowdown_share = 0;  ///< The fault `slow` adds this fraction of an execution's time.
};

/// Reads GPUQUAL_PLANTED_FAULT and GPUQUAL_PLANTED_SLOWDOWN. Throws Error if either is invalid.
Settings read_settings();

}  // namespace gpuqual::injected
