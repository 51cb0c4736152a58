#include "report/fleet/gpu_names.hpp"

#include <fmt/ranges.h>

namespace gpuqual {

CardNames::CardNames(Privacy privacy, const RunList& runs, const std::vector<MissingRun>& absent) : privacy_(privacy) {
  for (const auto* run : in_order(runs)) cards_.emplace(run, cards_.size() + 1);
  for (const auto& one : absent) absent_.emplace(one.folder, absent_.size() + 1);
}

std::string CardNames::of(const RunResult& run) const {
  const auto found = cards_.find(&run);
  if (found == cards_.end()) return {};
  return privacy_ == Privacy::keep ? place_of(run) : fmt::format("card {}", found->second);
}

std::string CardNames::of(const MissingRun& absentee) const {
  return privacy_ == Privacy::keep ? absentee.folder : fmt::format("node {}", absent_.at(absentee.folder));
}

std::string CardNames::text(const RunResult& run, const std::string& text) const {
  return privacy_ == Privacy::keep ? text : Redactor(privacy_, {&run}).text(text);
}

Redactor CardNames::redactor(const RunResult* before, const RunResult* after) const {
  RunList runs{before, after};
  std::erase(runs, nullptr);
  return {privacy_, runs};
}

std::vector<std::string> CardNames::explanation() const {
  if (privacy_ == Privacy::keep) return {};
  return {"Numbers stand for the names of the nodes. The terminal has the names, and --keep-private puts them here."};
}

}  // namespace gpuqual
