#pragma once

#include <algorithm>
#include <cstdint>

namespace gpuqual {

/// A level of memory use, or the difference between two.
struct MemoryAmount {
  std::int64_t gpu_bytes = 0;
  std::int64_t host_bytes = 0;

  friend MemoryAmount operator-(const MemoryAmount& left, const MemoryAmount& right) {
    return {.gpu_bytes = left.gpu_bytes - right.gpu_bytes, .host_bytes = left.host_bytes - right.host_bytes};
  }
};

/// A difference of levels can be negative, for example when another program frees memory between the two readings.
inline std::uint64_t at_least_zero(std::int64_t bytes) {
  return static_cast<std::uint64_t>(std::max<std::int64_t>(bytes, 0));
}

}  // namespace gpuqual
