#include "analysis/fleet/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/compare/run_pair.hpp"
#include "gpuqual/errors.hpp"
#include "util/natural_order.hpp"

namespace gpuqual {
namespace {

void require_a_run_a_card(const RunList& runs, std::string_view which) {
  std::map<std::string_view, const RunResult*> cards;
  for (const auto* run : runs) {
    if (run->settings.shard) {
      throw UsageError(
          fmt::format("{}, in the {} folder, is a shard. Compare the run that gpuqual merge makes of the shards, "
                      "which gpuqual-slurm leaves in merged/.",
                      run->folder, which));
    }
    if (run->machine.gpu.uuid.empty()) continue;
    const auto [first, is_new] = cards.emplace(run->machine.gpu.uuid, run);
    if (is_new) continue;
    throw UsageError(
        fmt::format("{} and {}, in the {} folder, are runs of one card. A fleet has one run a card: name two runs, or "
                    "move one out.",
                    first->second->folder, run->folder, which));
  }
}

/// Moves the pairs whose key is not empty, and is that of one run on each side, into `pairs`.
void match(RunList& before, RunList& after, std::vector<CardPair>& pairs, const auto& key_of) {
  std::map<std::string, std::pair<RunList, RunList>> by_key;
  for (const auto* run : before) by_key[key_of(*run)].first.push_back(run);
  for (const auto* run : after) by_key[key_of(*run)].second.push_back(run);
  by_key.erase("");
  for (const auto& [key, sides] : by_key) {
    if (sides.first.size() != 1 || sides.second.size() != 1) continue;
    const auto* earlier = sides.first.front();
    const auto* later = sides.second.front();
    if (RunPair(*earlier, *later, true).different_cards()) continue;
    pairs.push_back({earlier, later});
    std::erase(before, earlier);
    std::erase(after, later);
  }
}

}  // namespace

std::string CardPair::model() const {
  const bool by_later = before == nullptr || (after != nullptr && !after->machine.gpu.name.empty());
  // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): never both are null
  return model_of(by_later ? *after : *before);
}

std::vector<CardPair> pair_cards(const RunList& before, const RunList& after) {
  auto earlier = in_order(before);
  auto later = in_order(after);
  require_a_run_a_card(earlier, "earlier");
  require_a_run_a_card(later, "later");
  std::vector<CardPair> pairs;
  pairs.reserve(before.size() + after.size());
  match(earlier, later, pairs, [](const RunResult& run) { return run.machine.gpu.uuid; });
  match(earlier, later, pairs, [](const RunResult& run) { return run.folder; });
  match(earlier, later, pairs, [](const RunResult& run) { return run.machine.host.name + '/' + run.settings.device; });
  std::ranges::stable_sort(pairs, NaturalLess(),
                           [](const CardPair& pair) -> const std::string& { return pair.after->folder; });
  for (const auto* run : earlier) pairs.push_back({.before = run});
  for (const auto* run : later) pairs.push_back({.after = run});
  return pairs;
}

}  // namespace gpuqual
