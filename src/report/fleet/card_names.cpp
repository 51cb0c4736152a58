#include "report/fleet/card_names.hpp"

#include <fmt/ranges.h>

namespace gpuqual {

CardNames::CardNames(Privacy privacy, const RunList& runs, const std::vector<Absentee>& absent) : privacy_(privacy) {
  for (const auto* run : in_order(runs)) cards_.emplace(run, cards_.size() + 1);
  for (const auto& one : absent) absent_.emplace(one.folder, absent_.size() + 1);
}

std::string CardNames::of(const RunSummary& run) const {
  const auto found = cards_.find(&run);
  if (found == cards_.end()) return {};
  return privacy_ == Privacy::keep ? place_of(run) : fmt::format("card {}", found->second);
}

std::string CardNames::of(const Absentee& absentee) const {
  return privacy_ == Privacy::keep ? absentee.folder : fmt::format("node {}", absent_.at(absentee.folder));
}

std::string CardNames::text(const RunSummary& run, const std::string& text) const {
  return privacy_ == Privacy::keep ? text : Redactor(privacy_, {&run}).text(text);
}

std::vector<std::string> CardNames::explanation() const {
  if (privacy_ == Privacy::keep) return {};
  return {"Numbers stand for the names of the nodes. The terminal has the names, and --keep-private puts them here."};
}

std::string some_of(std::vector<std::string> names, std::size_t most) {
  const auto rest = names.size() > most ? fmt::format(" and {} more", names.size() - most) : "";
  names.resize(std::min(names.size(), most));
  return fmt::format("{}{}", fmt::join(names, ", "), rest);
}

}  // namespace gpuqual
