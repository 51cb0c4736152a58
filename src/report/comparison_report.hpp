#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "analysis/run_set/run_set.hpp"

namespace gpuqual {

/// The command that measures and compares some cases again. Their ids go between the two parts.
struct RepeatCommand {
  std::string head;
  std::string tail;
  std::string selection;  ///< The arguments that name all the cases, each after a blank.

  /// With no ids it repeats the whole comparison.
  [[nodiscard]] std::string of(const std::vector<std::string_view>& ids) const;
  [[nodiscard]] std::string of(const Finding& finding) const;
};

enum class Format : std::uint8_t { terminal, markdown, json, junit, html };

/// Any format but HTML, which needs more of the runs than a comparison has. The terminal and JSON are for whoever ran
/// it, and keep the paths that make their commands work.
std::string comparison_text(const Comparison& comparison, const RepeatCommand& repeat, Format format, Privacy privacy);

/// The longest text that fits into a comment on GitHub, of those that `text_with` gives for ever shorter lists.
std::string fitting_comment(std::size_t most_listed, const std::function<std::string(std::size_t)>& text_with);

/// `run_set` is that of the two runs, and this is their whole report in one file.
std::string comparison_html(const RunSet& run_set, const RepeatCommand& repeat);

/// Writes comparison.md, comparison.json and comparison.xml, each whole or not at all. Throws Error if it cannot.
void write_comparison(const Comparison& comparison, const RepeatCommand& repeat, Privacy privacy,
                      const std::filesystem::path& directory);

}  // namespace gpuqual
