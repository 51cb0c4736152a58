#pragma once

#include <exception>

#include "harness/live_case.hpp"
#include "harness/memory_account.hpp"
#include "harness/worker_context.hpp"

namespace gpuqual {

/// A case that has thrown, and has not been destroyed yet.
struct Wreck {
  const std::exception& error;
  const LiveCase& live;
  const Setting& setting;
  const MemoryAccount& account;
};

/// Marks the result if the case was refused a plausible amount of memory. This is also the one way in which the error
/// of a check becomes a skip: the card, or the cap, has no room for that amount. Throws if the card has a fault as
/// well.
void examine_refusal(const Wreck& wreck, const Rig& rig, CheckResult& result);

}  // namespace gpuqual
