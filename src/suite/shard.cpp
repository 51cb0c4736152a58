#include "suite/shard.hpp"

#include <fmt/format.h>

#include "gpuqual/errors.hpp"
#include "util/text.hpp"

namespace gpuqual {

Shard read_shard(std::string_view text) {
  const auto parts = split(text, '/');
  const auto index = parse_unsigned(trim(parts.front()));
  const auto count = parse_unsigned(trim(parts.back())).value_or(0);
  if (parts.size() != 2 || !index || count < 1 || count > most_shards) {
    throw UsageError(fmt::format("--shard {}: give I/N, as in 2/8, with N from 1 to {}", abridged(text), most_shards));
  }
  if (*index < 1 || *index > count) {
    throw UsageError(fmt::format("--shard {0}: shards count from 1/{1} to {1}/{1}", abridged(text), count));
  }
  return {.index = static_cast<int>(*index), .count = static_cast<int>(count)};
}

std::string shard_text(const Shard& shard) { return fmt::format("{}/{}", shard.index, shard.count); }

}  // namespace gpuqual
