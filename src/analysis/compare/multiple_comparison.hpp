#pragma once

#include <cstddef>
#include <map>
#include <numbers>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/compare/time_change.hpp"
#include "analysis/statistics.hpp"
#include "analysis/thresholds.hpp"

namespace gpuqual {

/// Identifies one time by case id and measure.
using TimeKey = std::pair<std::string_view, Measure>;

/// The corrections that apply when the compared GPU is one of many in a fleet.
struct FleetCorrection {
  std::size_t comparisons = 1;  ///< The number of comparisons that share the risk of a false alarm.
  /// How far a healthy GPU's time may drift between two runs, as ln(ratio). A time without an entry has no drift.
  std::map<TimeKey, double> drift;
};

/// The data from which one time is judged. Every number is a natural logarithm.
struct TimeEvidence {
  const CaseResult* subject = nullptr;
  const CaseResult* earlier = nullptr;  ///< See `TimeChange::earlier`.
  double before = 0;                    ///< The earlier time, as ln(milliseconds).
  LogRatio ratio;
  double baseline_skew = 0;     ///< How far slow rounds have raised the earlier time above its median.
  double host_allowance = 0;    ///< The slowdown that another host, or fewer CPUs, may explain.
  double method_allowance = 0;  ///< The slowdown that launch gaps may explain, if only the later time includes them.
};

/// The slowdown that a change of node may explain in work that depends on the host. Nodes with the same GPU model were
/// seen to differ by 60% in transfers and CPU work, and by 50% in planning.
inline constexpr double other_node_allowance = std::numbers::ln2;

/// Tests all the times of one measure together, with Holm's correction for multiple comparisons.
class MultipleComparison {
 public:
  MultipleComparison(Measure measure, const Thresholds& thresholds, const FleetCorrection& fleet)
      : measure_(measure), thresholds_(thresholds), fleet_(fleet) {}

  void add(TimeEvidence evidence);
  /// Counts a time that is clearly no slower towards the number of tests, without listing it.
  void add_unlisted() { ++tests_; }
  /// Judges each time and appends the results to `all`, in the order added. Plans too short to matter are left out.
  void conclude(std::vector<TimeChange>& all) const;

 private:
  struct Entry {
    TimeEvidence evidence;
    Allowance allowance;
  };

  [[nodiscard]] double risk() const;
  [[nodiscard]] double drift_of(const Entry& entry) const;
  [[nodiscard]] TimeChange judge(const Entry& entry, bool significantly_slower, bool significantly_faster) const;
  void explain_inconclusive(TimeChange& change, const Entry& entry, bool significantly_slower) const;

  Measure measure_;
  const Thresholds& thresholds_;
  const FleetCorrection& fleet_;
  std::size_t tests_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace gpuqual
