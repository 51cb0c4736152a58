#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpuqual/description.hpp"

namespace gpuqual {

/// What the user asked for. With nothing, the default suite.
struct Selection {
  std::vector<std::string> patterns;
  std::vector<std::string> suites;  ///< Built-in names or files.
  std::size_t drawn = 0;            ///< How many further cases come from `draw`. They are checked, and not timed.
  std::function<std::string(std::uint64_t index)> draw;

  [[nodiscard]] bool empty() const { return patterns.empty() && suites.empty() && drawn == 0; }
};

struct SelectedCase {
  Description description;
  bool timed = false;
  bool added = false;  ///< Nobody asked for it: it measures a ceiling for the other cases.
  /// True if the user named it, as an argument or in a suite file. False if it comes from a built-in suite or a random
  /// draw, and empty in records of the first release.
  std::optional<bool> named;
};

inline constexpr std::string_view default_suite = "smoke";

/// Name -> text.
using SuiteTexts = std::map<std::string, std::string_view>;
/// Throws UsageError for an id that no family accepts.
using Describe = std::function<Description(const std::string& id)>;

/// Each case once, in the order first named; timed if any mention of it is. Throws UsageError, with the file and line
/// where there is one, for a bad pattern or id, and for a selection that is empty or too large.
std::vector<SelectedCase> select_cases(const Selection& selection, const SuiteTexts& built_in,
                                       const Describe& describe);

}  // namespace gpuqual
