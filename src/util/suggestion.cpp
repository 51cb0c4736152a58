#include "util/suggestion.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "util/text.hpp"

namespace gpuqual {
namespace {

std::string comparable_form(std::string_view name) {
  return lower_case(name.substr(std::min(name.find_first_not_of('-'), name.size())));
}

std::set<std::string> closest_names(std::string_view typed, const std::vector<std::string>& names) {
  constexpr std::size_t min_prefix = 3;
  constexpr std::size_t max_edits = 3;
  constexpr std::size_t max_names = 3;
  const auto word = comparable_form(typed);
  const auto allowed = std::min((word.size() + 1) / 3, max_edits);
  std::map<std::size_t, std::set<std::string>> by_distance;
  for (const auto& name : names) {
    const auto other = comparable_form(name);
    if (word.size() >= min_prefix && other != word && other.starts_with(word)) {
      by_distance[1].insert(name);
    } else if (word.size() <= other.size() + allowed) {  // This also bounds the work for a very long word.
      if (const auto distance = edit_distance(word, other); distance <= allowed) by_distance[distance].insert(name);
    }
  }
  if (by_distance.empty() || by_distance.begin()->second.size() > max_names) return {};
  return by_distance.begin()->second;
}

std::string question_for(const std::set<std::string>& names) {
  return names.empty() ? "" : fmt::format(" Did you mean {}?", fmt::join(names, " or "));
}

}  // namespace

std::size_t edit_distance(std::string_view a, std::string_view b) {
  // cost[i][j] is the distance between the first i bytes of a and the first j bytes of b.
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      auto& best = cost[i][j];
      if (i == 0 || j == 0) {
        best = i + j;
        continue;
      }
      best = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) best = std::min(best, cost[i - 2][j - 2] + 1);
    }
  }
  return cost.back().back();
}

std::string did_you_mean(std::string_view typed, const std::vector<std::string>& names) {
  return question_for(closest_names(typed, names));
}

std::string did_you_mean_name_or_file(const std::filesystem::path& typed, std::vector<std::string> names) {
  namespace fs = std::filesystem;
  const auto directory = typed.parent_path();
  if (!directory.empty()) names.clear();
  std::error_code unreadable;
  for (fs::directory_iterator entry(directory.empty() ? "." : directory, unreadable); entry != fs::directory_iterator();
       entry.increment(unreadable)) {
    if (entry->is_regular_file(unreadable)) names.push_back(entry->path().filename());
  }
  std::set<std::string> paths;
  for (const auto& name : closest_names(typed.filename().native(), names)) paths.insert(directory / name);
  return question_for(paths);
}

}  // namespace gpuqual
