#include "analysis/compare/sides.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>

namespace gpuqual {

Sides::Sides(const RunSummary& earlier, const RunSummary& later, bool narrow)
    : before(earlier), after(later), narrowed(narrow) {
  std::unordered_map<std::string_view, std::size_t> positions(after.cases.size());
  for (const auto& one : after.cases) {
    positions.emplace(one.id, pairs.size());
    pairs.push_back({.after = &one});
  }
  for (const auto& one : before.cases) {
    if (const auto position = positions.find(one.id); position != positions.end()) {
      pairs[position->second].before = &one;
    } else if (narrowed) {
      left_out += one.added ? 0 : 1;
    } else if (!one.added) {
      pairs.push_back({.before = &one});
    }
  }
}

bool same_card_model(const GpuInfo& a, const GpuInfo& b) {
  // A card that was busy did not tell its size.
  return a.name == b.name && (!a.multiprocessors || !b.multiprocessors || a.multiprocessors == b.multiprocessors);
}

bool Sides::different_cards() const {
  const auto& a = before.machine.gpu;
  const auto& b = after.machine.gpu;
  return !a.name.empty() && !b.name.empty() && !same_card_model(a, b);
}

bool Sides::different_nodes() const {
  const auto& a = before.machine;
  const auto& b = after.machine;
  if (before.changed_card || after.changed_card) return true;
  if (a.host.cpu != b.host.cpu || a.host.cpus != b.host.cpus) return true;
  // A container has a new name each time.
  return a.gpu.uuid.empty() || b.gpu.uuid.empty() ? a.host.name != b.host.name : a.gpu.uuid != b.gpu.uuid;
}

bool Sides::same_order() const {
  return std::ranges::equal(before.cases, after.cases, {}, &CaseSummary::id, &CaseSummary::id) &&
         std::ranges::all_of(pairs, [](const CasePair& pair) {
           return pair.in_both() && pair.before->shared_card == pair.after->shared_card;
         });
}

bool Sides::alternated() const {
  return !before.settings.alternation.empty() && before.settings.alternation == after.settings.alternation &&
         !before.resumed && !after.resumed;
}

}  // namespace gpuqual
