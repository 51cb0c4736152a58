#include "analysis/known_cases.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "core/text.hpp"

namespace gpuqual {
namespace {

std::string first_few(std::span<const std::string> ids) {
  constexpr std::size_t most = 5;
  const auto rest = ids.size() > most ? " and " + counted(ids.size() - most, "more case") : "";
  return fmt::format("{}{}", fmt::join(ids.first(std::min(ids.size(), most)), ", "), rest);
}

}  // namespace

std::map<std::string, std::string> cases_by_known_issue(const std::vector<Figures>& cases, Outcome outcome) {
  std::map<std::string, std::vector<std::string>> groups;
  for (const auto& one : cases) {
    if (one.outcome == outcome && !one.known_issue.empty()) groups[one.known_issue].push_back(one.id);
  }
  std::map<std::string, std::string> texts;
  for (const auto& [issue, ids] : groups) texts.emplace(issue, first_few(ids));
  return texts;
}

}  // namespace gpuqual
