#pragma once

#include <string_view>

namespace gpuqual {

/// Of one part of an id: "batch" for "batch=7", and a flag itself.
inline std::string_view key_of(std::string_view part) { return part.substr(0, part.find('=')); }

}  // namespace gpuqual
