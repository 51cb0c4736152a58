#pragma once

#include <string_view>
#include <vector>

#include "analysis/compare/company.hpp"
#include "analysis/compare/time_change.hpp"
#include "analysis/thresholds.hpp"

namespace gpuqual {

/// The doubt of a time that would be slower, or probably so, were its card not one of many.
inline constexpr std::string_view excused_by_fleet = "among so many cards, drift or chance may explain it";

/// The comparisons of one measure, which are corrected for their number together.
class Trial {
 public:
  Trial(Measure measure, bool different_nodes, const Thresholds& thresholds, const Company& company)
      : measure_(measure), different_nodes_(different_nodes), thresholds_(thresholds), company_(company) {}

  void add(const CaseSummary& subject, double before_log_ms, const Estimate& log_ratio);
  /// Rules on each, and appends them to `all`.
  void conclude(std::vector<TimeChange>& all);

 private:
  [[nodiscard]] double risk() const;
  [[nodiscard]] double drift_of(const CaseSummary& subject, const Allowance& allowance) const;
  void rule(TimeChange& change, const Estimate& log_ratio, const Allowance& allowance, bool significant) const;

  Measure measure_;
  bool different_nodes_;
  const Thresholds& thresholds_;
  const Company& company_;
  std::size_t tests_ = 0;
  std::vector<TimeChange> changes_;
  std::vector<Estimate> estimates_;
  std::vector<Allowance> allowances_;
};

}  // namespace gpuqual
