#pragma once

#include <functional>
#include <string>

#include "gpuqual/verification.hpp"
#include "harness/error_sums.hpp"
#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::fft {

/// The most that each of `ErrorNorms` may be.
struct Limits {
  double l2 = 0;
  double max = 0;
};

/// `reference_is_wider` says that the reference's own error is negligible.
Limits error_limits(const Transform& transform, bool reference_is_wider);

/// The checks "l2" and "max", with the name of the reference. Only a miss is diagnosed.
Verification hold_against(const Limits& limits, const ErrorNorms& error, const Transform& transform,
                          const std::string& reference, const std::function<std::string()>& diagnose);

}  // namespace gpuqual::fft
