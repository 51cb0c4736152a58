#pragma once

#include <memory>

#include "gpuqual/staged.hpp"
#include "gpuqual/workload.hpp"
#include "workloads/fft/cases/request.hpp"

namespace gpuqual::fft {

/// A transform of host arrays, in passes over slabs.
struct Staging {
  Transform transform;
  staged::Problem problem;
  Place place = Place::pinned_host;
};

/// Reads the options of `impl=staged`, and refuses a request that cannot be staged.
Staging read_staging(CaseId& id, const Request& request);

std::unique_ptr<Case> make_staged_case(const Staging& staging, const Description& description);

}  // namespace gpuqual::fft
