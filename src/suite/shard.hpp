#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

inline constexpr int most_shards = 10'000;

/// One of the parts into which a selection is split.
struct Shard {
  int index = 1;  ///< From 1.
  int count = 1;

  bool operator==(const Shard&) const = default;
};

/// Reads "I/N". Throws UsageError for anything else.
Shard read_shard(std::string_view text);
std::string shard_text(const Shard& shard);

/// Where a shard's cases lie in the whole selection.
struct Share {
  std::string selection;  ///< A digest, which is the same for all its shards.
  std::uint64_t cases = 0;
  std::vector<std::uint64_t> positions;  ///< One for each case of the shard that was asked for.
};

}  // namespace gpuqual
