#pragma once

#include <cstdint>

#include "gpuqual/workload.hpp"

namespace gpuqual {

/// A built-in case derives from this if it promises a bound on its memory, and its plan holds a handle of cuBLAS or
/// cuSOLVER. What a handle allocates is up to the library: on an H200 it is 64 MiB in cuBLAS 13.1, and 1 GiB in
/// cuSOLVER 11.4. So the bound grows by as much as a bare handle is measured to exceed `allowance_bytes`.
class HoldsVendorHandle {
 public:
  /// The part of the case's `max_device_bytes` that is for the handle.
  static constexpr std::uint64_t allowance_bytes = std::uint64_t{128} << 20U;

  virtual ~HoldsVendorHandle() = default;

  /// Creates a handle like the plan's and destroys it. Does nothing if the plan has none.
  virtual void create_bare_handle(Stream stream) = 0;
};

}  // namespace gpuqual
