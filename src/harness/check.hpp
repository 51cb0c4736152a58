#pragma once

#include "harness/registry.hpp"
#include "harness/worker_context.hpp"
#include "results/results.hpp"

namespace gpuqual {

/// Executes one plan twice on different data, judges both, and meters it. Unless the case is large, it then launches
/// the first input again, to see whether the bits are the same. What goes wrong is in the result's status.
CheckResult check_case(WorkerContext& context, NewCase made);

/// Runs and meters a case as a check does, and holds its answer against nothing.
ProbeResult probe_case(WorkerContext& context, NewCase made);

}  // namespace gpuqual
