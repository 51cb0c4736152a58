#pragma once

#include <vector>

#include "analysis/fleet/gpus.hpp"

namespace gpuqual {

/// One card in two fleets. One of the two may be null.
struct CardPair {
  const RunResult* before = nullptr;
  const RunResult* after = nullptr;

  /// A card that the later run could not see still belongs to its model.
  [[nodiscard]] std::string model() const;
};

/// By UUID; failing that by folder, and then by host and device, but never across models. Throws UsageError if a fleet
/// has a shard, or one card twice.
std::vector<CardPair> pair_cards(const RunList& before, const RunList& after);

}  // namespace gpuqual
