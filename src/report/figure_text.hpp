#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/figures.hpp"

// Figures as every table shows them. What was not measured is empty.
namespace gpuqual {

/// Three significant digits or more, and no exponent.
std::string decimal(std::optional<double> value);
std::string scientific(std::optional<double> value);
std::string percent(std::optional<double> share, int decimals);
std::string mib(std::optional<std::uint64_t> bytes);
/// "2,461"
std::string grouped(std::uint64_t count);

std::string outcome_text(const Figures& one);

// These have a mark in front if there is a doubt about them.
std::string time_text(const Figures& one);
std::string speedup_text(const Figures& one);
std::string metered_text(const Figures& one, std::optional<std::uint64_t> bytes);

/// Which marks a table has.
class Marks {
 public:
  void note(const Figures& one);
  /// Adds a sentence for each.
  void explain(std::vector<std::string>& legend) const;

 private:
  bool disturbed_ = false;
  bool partial_ = false;
  bool untuned_ = false;
  bool sampled_ = false;
};

}  // namespace gpuqual
