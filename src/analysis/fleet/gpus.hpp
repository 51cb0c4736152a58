#pragma once

#include <string>
#include <vector>

#include "analysis/run_result.hpp"

// What tells the cards of a fleet apart, and what they have in common.
namespace gpuqual {

using RunList = std::vector<const RunResult*>;

/// A folder that was to hold a run, and holds none that can be read.
struct MissingRun {
  std::string folder;
};

/// The same for every run on one card.
std::string card_identity(const RunResult& run);

/// Its folder, and its host unless the folder names it.
std::string place_of(const RunResult& run);

/// The card's name, with its cap on memory; or, where there is no card, the processor.
std::string model_of(const RunResult& run);

/// It has only a part of the cases, or has them from several nodes, so it does not stand for a card.
bool is_sharded(const RunResult& run);

/// In the natural order of their folders.
RunList in_order(RunList runs);

}  // namespace gpuqual
