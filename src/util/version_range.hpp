#pragma once

#include <string>
#include <string_view>

namespace gpuqual {

/// Versions of a library, both ends included. An end stands for every version that starts with its numbers: 12.1 takes
/// in 12.1.3.7.
struct VersionRange {
  std::string first;
  std::string last;  ///< Empty if the range takes in every later version.

  /// False also for a version that is not dotted numbers, or has too few of them to be placed.
  [[nodiscard]] bool holds(std::string_view version) const;
  [[nodiscard]] std::string text() const;
};

/// "12.0 to 12.4.1", "12.4 and later", or one version. Throws UsageError for anything else.
VersionRange read_version_range(std::string_view text);

}  // namespace gpuqual
