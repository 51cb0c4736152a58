#pragma once

#include <vector>

#include "analysis/summary.hpp"

namespace gpuqual {

/// One case in both runs. Either may be null.
struct CasePair {
  const CaseSummary* before = nullptr;
  const CaseSummary* after = nullptr;

  [[nodiscard]] const CaseSummary& either() const { return after != nullptr ? *after : *before; }
  [[nodiscard]] bool in_both() const { return before != nullptr && after != nullptr; }
  [[nodiscard]] bool both_passed() const { return in_both() && before->passed() && after->passed(); }
  [[nodiscard]] bool both_checked() const { return in_both() && before->checked() && after->checked(); }
  /// It only joined a run to measure a ceiling.
  [[nodiscard]] bool added() const {
    return (before == nullptr || before->added) && (after == nullptr || after->added);
  }
};

/// Two runs side by side. It points into them.
struct Sides {
  const RunSummary& before;
  const RunSummary& after;
  std::vector<CasePair> pairs;
  std::size_t left_out = 0;

  /// With `narrowed`, the cases that `after` lacks are left out.
  Sides(const RunSummary& earlier, const RunSummary& later, bool narrowed);

  /// Another model, or another slice of one.
  [[nodiscard]] bool different_cards() const;
  [[nodiscard]] bool different_nodes() const;
  /// Their rounds took turns on one card.
  [[nodiscard]] bool alternated() const;
};

bool same_card_model(const GpuInfo& a, const GpuInfo& b);

}  // namespace gpuqual
