#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "analysis/id_pattern.hpp"
#include "analysis/run_result.hpp"

namespace gpuqual {

/// The share of a measure's comparisons that may be inconclusive without costing the verdict.
inline constexpr double tolerated_inconclusive = 0.05;

inline bool too_many(std::size_t unsettled, std::size_t all) {
  return static_cast<double>(unsettled) > tolerated_inconclusive * static_cast<double>(all);
}

/// How much slower one measure of one case may become. Both are logarithms of ratios.
struct Allowance {
  double regression = 0;  ///< A slow-down beyond this counts, if it is significant.
  double doubt = 0;       ///< An interval that reaches beyond this is inconclusive. Never less than `regression`.

  /// Neither noise, another node nor the size of a fleet excuses an estimate beyond this.
  [[nodiscard]] double inexcusable() const { return std::log1p(2 * std::expm1(doubt)); }
  /// An interval that reaches beyond this shows nothing.
  [[nodiscard]] double uninformative() const { return std::log1p(8 * std::expm1(doubt)); }
};

class Thresholds {
 public:
  /// Each is `[planning:][PATTERN:]PERCENT`, and the last that matches holds. Throws UsageError for a malformed one.
  explicit Thresholds(const std::vector<std::string>& settings = {});

  /// `log_ms` is the time that it took before.
  [[nodiscard]] Allowance allowance(const CaseResult& subject, Measure measure, double log_ms) const;
  /// The settings whose pattern matches none of `cases`.
  [[nodiscard]] std::vector<std::string> unmatched(const CaseResults& cases) const;

 private:
  struct Setting {
    std::string text;
    bool planning = false;
    std::optional<IdPattern> pattern;
    double share = 0;
  };

  static Setting read(const std::string& text);
  [[nodiscard]] double share(const CaseResult& subject, Measure measure) const;

  std::vector<Setting> settings_;
};

/// Whether the time depends on the host or its bus, and so differs between nodes with like GPUs.
bool depends_on_host(const CaseResult& subject, Measure measure);

}  // namespace gpuqual
