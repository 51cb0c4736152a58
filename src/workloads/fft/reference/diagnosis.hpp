#pragma once

#include <string>

#include "gpuqual/random.hpp"
#include "harness/error_norms.hpp"
#include "workloads/fft/reference/findings.hpp"
#include "workloads/fft/reference/tolerances.hpp"
#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::fft {

/// An execution whose output exceeded a tolerance.
struct FailedExecution {
  Transform transform;
  Seed seed = 0;
  ErrorNorms error;
  ErrorTolerances tolerances;
};

/// Says what kind of error `output` has and where, as a clause for `add_diagnosis`. It reads the whole output again, on
/// one thread.
template <class Real, class Exact>
std::string diagnose(const FailedExecution& miss, const Buffer& output, const Exact* reference,
                     const Rows& reference_rows);

/// Gives a coarser diagnosis from the counts of a comparison pass, which must have used the tolerance of "max".
std::string diagnose(const FailedExecution& miss, const Findings& findings);

}  // namespace gpuqual::fft
