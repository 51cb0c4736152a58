#pragma once

#include <functional>
#include <string>

#include "gpuqual/verification.hpp"
#include "harness/error_sums.hpp"
#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::fft {

/// The tolerance for each member of `ErrorNorms`.
struct ErrorTolerances {
  double l2 = 0;
  double max = 0;
};

/// `reference_is_wider` says that the reference's own error is negligible.
ErrorTolerances error_tolerances(const Transform& transform, bool reference_is_wider);

/// Returns the checks "l2" and "max" and the name of the reference. It calls `diagnose` only if a check fails.
Verification check_tolerances(const ErrorTolerances& tolerances, const ErrorNorms& error, const Transform& transform,
                              const std::string& reference, const std::function<std::string()>& diagnose);

}  // namespace gpuqual::fft
