#pragma once

#include <algorithm>
#include <vector>

#include "analysis/summary.hpp"

namespace gpuqual {

/// One case in both runs. One of the two may be null.
struct CasePair {
  const CaseSummary* before = nullptr;
  const CaseSummary* after = nullptr;

  // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): never both are null
  [[nodiscard]] const CaseSummary& either() const { return after != nullptr ? *after : *before; }
  [[nodiscard]] bool in_both() const { return before != nullptr && after != nullptr; }
  [[nodiscard]] bool both_passed() const { return in_both() && before->passed() && after->passed(); }
  [[nodiscard]] bool both_checked() const { return in_both() && before->checked() && after->checked(); }
  /// The later run timed it, and the earlier one did not.
  [[nodiscard]] bool newly_timed() const {
    return both_passed() && before->execution.empty() && !after->execution.empty();
  }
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
  bool narrowed;  ///< The cases that `after` lacks are left out.
  std::size_t left_out = 0;

  Sides(const RunSummary& earlier, const RunSummary& later, bool narrow);

  template <class Predicate>
  [[nodiscard]] std::size_t count(const Predicate& holds) const {
    return static_cast<std::size_t>(std::ranges::count_if(pairs, holds));
  }

  /// Another model, or another slice of one.
  [[nodiscard]] bool different_cards() const;
  [[nodiscard]] bool different_nodes() const;
  /// They have the same cases, in the same order, and the same of them had the card to themselves.
  [[nodiscard]] bool same_order() const;
  /// Their rounds took turns on one card.
  [[nodiscard]] bool alternated() const;
};

bool same_card_model(const GpuInfo& a, const GpuInfo& b);

}  // namespace gpuqual
