#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/fleet/cards.hpp"
#include "analysis/redactor.hpp"

namespace gpuqual {

/// How a report speaks of the cards of a fleet. Their folders bear the names of hosts, so in public they have numbers.
class CardNames {
 public:
  CardNames(Privacy privacy, const RunList& runs, const std::vector<Absentee>& absent);

  /// Empty for a run that is not among them.
  [[nodiscard]] std::string of(const RunSummary& run) const;
  [[nodiscard]] std::string of(const Absentee& absentee) const;
  /// What `run` says, fit to publish.
  [[nodiscard]] std::string text(const RunSummary& run, const std::string& text) const;
  /// A sentence for a reader who sees numbers; or none.
  [[nodiscard]] std::vector<std::string> explanation() const;

 private:
  Privacy privacy_;
  std::map<const RunSummary*, std::size_t> cards_;
  std::map<std::string, std::size_t> absent_;
};

/// "a, b, c and 7 more"
std::string some_of(std::vector<std::string> names, std::size_t most);

}  // namespace gpuqual
