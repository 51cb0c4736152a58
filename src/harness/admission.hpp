#pragma once

#include <cstdint>
#include <optional>

#include "core/results.hpp"
#include "harness/rig.hpp"

namespace gpuqual {

/// Why the case cannot start, if it cannot.
std::optional<Status> reason_to_skip(Rig& rig, const Description& description);

/// A skip, unless the card has room for a case that holds `needed_bytes` in all.
std::optional<Status> lack_of_room(Device& device, std::uint64_t needed_bytes);

}  // namespace gpuqual
