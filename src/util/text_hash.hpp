#pragma once

#include <cstdint>
#include <string_view>

namespace gpuqual {

/// FNV-1a. Stored runs depend on it, so it never changes.
inline std::uint64_t text_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3U;
  return hash;
}

}  // namespace gpuqual
