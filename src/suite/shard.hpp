#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

inline constexpr int most_shards = 10'000;

/// One of the parts into which a selection is split.
struct Shard {
  int index = 1;  ///< Counts from 1.
  int count = 1;

  bool operator==(const Shard&) const = default;
};

/// Parses the "I/N" of --shard. Throws UsageError for anything else.
Shard read_shard(std::string_view text);
std::string shard_text(const Shard& shard);

/// The place of a shard's cases in the whole selection, which `merge` needs to put the shards together.
struct Share {
  std::string selection;                 ///< A digest of the whole selection, and so the same in all its shards.
  std::uint64_t cases = 0;               ///< The number of cases in the whole selection.
  std::vector<std::uint64_t> positions;  ///< The position of each case, except those that gpuqual added.
};

}  // namespace gpuqual
