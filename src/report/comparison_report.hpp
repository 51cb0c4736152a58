#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"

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

enum class Format : std::uint8_t { terminal, markdown, json, junit };

std::string comparison_text(const Comparison& comparison, const RepeatCommand& repeat, Format format);

/// Writes comparison.md, comparison.json and comparison.xml, each whole or not at all. Throws Error if it cannot.
void write_comparison(const Comparison& comparison, const RepeatCommand& repeat, const std::filesystem::path& folder);

}  // namespace gpuqual
