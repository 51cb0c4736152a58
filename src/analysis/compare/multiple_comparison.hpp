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

/// A measure of a case.
using TimeKey = std::pair<std::string_view, Measure>;

/// What a comparison allows for when its GPU is one of many in a fleet.
struct FleetCorrection {
  std::size_t comparisons = 1;  ///< How many share the risk of a false alarm.
  /// How far a sound GPU's time may move between two runs, as the logarithm of a ratio. It is 0 where none is given.
  std::map<TimeKey, double> drift;
};

/// One time to judge. All its figures are natural logarithms.
struct TimeEvidence {
  const CaseResult* subject = nullptr;
  const CaseResult* earlier = nullptr;  ///< As in `TimeChange`.
  double before = 0;                    ///< The earlier time, in milliseconds.
  LogRatio ratio;
  double baseline_skew = 0;     ///< How far slow rounds have raised the earlier time above its median.
  double host_allowance = 0;    ///< The slow-down that another host, or fewer CPUs, may explain.
  double method_allowance = 0;  ///< The slow-down that launch gaps may explain, if only the later time includes them.
};

/// The slow-down that another node may explain in work that depends on the host. Nodes with like GPUs were seen to
/// differ by 60% in transfers and CPU work, and by 50% in planning.
inline constexpr double other_node_allowance = std::numbers::ln2;

/// The comparisons of one measure, which are corrected for their number together.
class MultipleComparison {
 public:
  MultipleComparison(Measure measure, const Thresholds& thresholds, const FleetCorrection& fleet)
      : measure_(measure), thresholds_(thresholds), fleet_(fleet) {}

  void add(TimeEvidence evidence);
  /// Counts a time that is plainly no slower and is not to be listed.
  void add_unlisted() { ++tests_; }
  /// Judges each time, and appends them to `all` in the order in which they were added. Plans that are too short to
  /// matter are left out.
  void conclude(std::vector<TimeChange>& all) const;

 private:
  struct Entry {
    TimeEvidence evidence;
    Allowance allowance;
  };

  [[nodiscard]] double risk() const;
  [[nodiscard]] double drift_of(const Entry& entry) const;
  [[nodiscard]] TimeChange judge(const Entry& entry, bool significantly_slower, bool significantly_faster) const;
  void explain_doubt(TimeChange& change, const Entry& entry, bool significantly_slower) const;

  Measure measure_;
  const Thresholds& thresholds_;
  const FleetCorrection& fleet_;
  std::size_t tests_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace gpuqual
