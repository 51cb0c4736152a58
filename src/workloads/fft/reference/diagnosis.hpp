#pragma once

#include <string>

#include "gpuqual/random.hpp"
#include "harness/error_norms.hpp"
#include "workloads/fft/reference/findings.hpp"
#include "workloads/fft/reference/tolerances.hpp"
#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::fft {

/// An execution whose output has missed a limit.
struct Miss {
  Transform transform;
  Seed seed = 0;
  ErrorNorms error;
  Limits limits;
};

/// What kind of error `output` has and where, as a clause for `Check::diagnosis`. It reads the whole output again, on
/// one thread.
template <class Real, class Exact>
std::string diagnose(const Miss& miss, const Buffer& output, const Exact* reference, const Rows& reference_rows);

/// The same from what a pass has found, with the limit of "max" as its tolerance.
std::string diagnose(const Miss& miss, const Findings& findings);

}  // namespace gpuqual::fft
