#pragma once

#include <cstdint>
#include <optional>

#include "harness/worker_context.hpp"
#include "results/results.hpp"

namespace gpuqual {

/// What the GPU has for a case, beside the other programs.
std::uint64_t room_bytes(const Device& device, const Conditions& conditions);

/// Why the case cannot start, if it cannot.
std::optional<Status> reason_to_skip(WorkerContext& context, const Description& description);

/// For a case that was refused memory on its way to holding `needed_bytes` in all: a skip, unless the GPU and the cap
/// both had room for that.
std::optional<Status> excuse_for_refusal(const WorkerContext& context, Device& device, std::uint64_t needed_bytes);

}  // namespace gpuqual
