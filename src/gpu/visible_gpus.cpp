#include "gpu/visible_gpus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "gpu/nvml.hpp"
#include "util/host.hpp"
#include "util/text.hpp"

namespace gpuqual {

std::vector<VisibleCard> visible_cards() {
  auto all = nvml_cards();
  const char* named = std::getenv(visible_cards_variable);
  if (named == nullptr) return all;
  std::vector<VisibleCard> cards;
  for (const auto& piece : split(named, ',')) {
    const std::string selector(trim(piece));
    // CUDA too stops at the first that it cannot read, such as -1.
    if (!parse_unsigned(selector) && !selector.starts_with("GPU-") && !selector.starts_with("MIG-")) break;
    if (std::ranges::count(cards, selector, &VisibleCard::selector) > 0) continue;
    // A number counts in CUDA's order, which is not the driver's, and so tells no name.
    const auto known = std::ranges::find_if(all, [&](const auto& one) { return one.selector.starts_with(selector); });
    cards.push_back({.selector = selector, .name = known == all.end() ? "" : known->name});
    if (const auto index = parse_unsigned(selector); index && !all.empty() && *index >= all.size()) {
      cards.back().problem = fmt::format("{} names card {}, and the driver gives this job {}", visible_cards_variable,
                                         selector, counted(all.size(), "card"));
    }
  }
  return cards;
}

}  // namespace gpuqual
