#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "suite/pattern.hpp"
#include "suite/reader/suite_text.hpp"

namespace gpuqual::test {

inline void expand_into(std::vector<std::string>& ids, std::string_view text) {
  const Pattern pattern(text);
  for (std::size_t index = 0; index < pattern.size(); ++index) ids.push_back(pattern.at(index));
}

inline std::vector<std::string> ids_of_patterns(const std::vector<std::string>& patterns) {
  std::vector<std::string> ids;
  for (const auto& pattern : patterns) expand_into(ids, pattern);
  return ids;
}

/// Expands the text of a suite named "s" to ids, which no family has validated.
inline std::vector<std::string> ids_of_suite(std::string_view text) {
  std::vector<std::string> ids;
  for_each_entry("s", text, [&](const std::string& entry, const SuiteLine& /*line*/) { expand_into(ids, entry); });
  return ids;
}

}  // namespace gpuqual::test
