#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/case_result.hpp"

// CaseResult as every table shows them. What was not measured is empty.
namespace gpuqual {

/// Three significant digits or more, and no exponent.
std::string decimal(std::optional<double> value);
std::string scientific(std::optional<double> value);
std::string percent(std::optional<double> share, int decimals);
std::string mib(std::optional<std::uint64_t> bytes);
/// "2,461"
std::string grouped(std::uint64_t count);

std::string outcome_text(const CaseResult& one);
/// The name of the check that is nearest its tolerance.
std::string metric_text(const CaseResult& one);
/// Why a case that passed lacks rounds that it was to have; empty if it lacks none.
std::string timing_gap(const CaseResult& one);

// These have a mark in front if there is a doubt about them.
std::string time_text(const CaseResult& one);
std::string speedup_text(const CaseResult& one);
std::string metered_text(const CaseResult& one, std::optional<std::uint64_t> bytes);

/// Which marks a table has.
class Marks {
 public:
  void note(const CaseResult& one);
  /// Adds a sentence for each.
  void explain(std::vector<std::string>& legend) const;

 private:
  bool disturbed_ = false;
  bool partial_ = false;
  bool untuned_ = false;
  bool sampled_ = false;
};

}  // namespace gpuqual
