#pragma once

#include <string>
#include <string_view>

namespace gpuqual {

/// An inclusive range of library versions. Each end covers every version that starts with it: 12.1 includes 12.1.3.7.
struct VersionRange {
  std::string first;
  std::string last;  ///< Empty if the range has no upper end.

  /// True if the range includes `version`. False if `version` is not dotted numbers, or has too few of them to tell.
  [[nodiscard]] bool holds(std::string_view version) const;
  [[nodiscard]] std::string text() const;
};

/// Parses "12.0 to 12.4.1", "12.4 and later", or a single version. Throws UsageError for anything else.
VersionRange read_version_range(std::string_view text);

}  // namespace gpuqual
