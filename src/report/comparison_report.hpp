#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "analysis/run_set/run_set.hpp"
#include "report/presentation.hpp"

namespace gpuqual {

/// The command that measures and compares some cases again. The case ids go between `head` and `tail`.
struct RepeatCommand {
  std::string head;
  std::string tail;
  std::string selection;  ///< The arguments that select all the cases, each preceded by a space.

  /// With no ids, the command repeats the whole comparison.
  [[nodiscard]] std::string of(const std::vector<std::string_view>& ids) const;
  [[nodiscard]] std::string of(const Finding& finding) const;
};

/// Formats a comparison in any format but HTML, for which see `comparison_html`. Terminal and JSON output is meant for
/// whoever ran the command, so it is not redacted and its commands keep their paths.
std::string comparison_text(const Comparison& comparison, const RepeatCommand& repeat,
                            const Presentation& presentation);

/// Calls `text_with` with ever smaller list lengths, and returns the first text that fits in a GitHub comment.
std::string fitting_comment(std::size_t max_listed, const std::function<std::string(std::size_t)>& text_with);

/// Returns the full report of a set of two runs as one HTML file.
std::string comparison_html(const RunSet& run_set, const RepeatCommand& repeat);

/// Writes comparison.md, comparison.json and comparison.xml, each atomically. Throws Error on failure.
void write_comparison(const Comparison& comparison, const RepeatCommand& repeat, Privacy privacy,
                      const std::filesystem::path& directory);

}  // namespace gpuqual
