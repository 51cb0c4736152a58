#pragma once

#include <vector>

#include "analysis/compare/sides.hpp"
#include "analysis/compare/time_change.hpp"
#include "analysis/thresholds.hpp"

namespace gpuqual {

/// The comparisons of one measure, which are corrected for their number together.
class Trial {
 public:
  Trial(Measure measure, const Sides& sides, const Thresholds& thresholds)
      : measure_(measure), different_nodes_(sides.different_nodes()), thresholds_(thresholds) {}

  void add(const CaseSummary& subject, double before_log_ms, const Estimate& log_ratio);
  /// Rules on each, and appends them to `all`.
  void conclude(std::vector<TimeChange>& all);

 private:
  [[nodiscard]] double risk() const;
  void rule(TimeChange& change, const Estimate& log_ratio, const Allowance& allowance, bool significant) const;

  Measure measure_;
  bool different_nodes_;
  const Thresholds& thresholds_;
  std::size_t tests_ = 0;
  std::vector<TimeChange> changes_;
  std::vector<Estimate> estimates_;
  std::vector<Allowance> allowances_;
};

}  // namespace gpuqual
