#pragma once

#include <exception>

#include "harness/live_case.hpp"
#include "harness/memory_account.hpp"
#include "harness/worker_context.hpp"

namespace gpuqual {

/// A case that has thrown, and has not been destroyed yet.
struct FailedCase {
  const std::exception& error;
  const LiveCase& live;
  const Setting& setting;
  const MemoryAccount& account;
};

/// Marks the result if the case was refused a plausible amount of memory. This is also the one way in which the error
/// of a check becomes a skip: the GPU, or the cap, has no room for that amount. Throws if the GPU has a fault as
/// well.
void classify_out_of_memory(const FailedCase& failed, const WorkerContext& context, CheckResult& result);

}  // namespace gpuqual
