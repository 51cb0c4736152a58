#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace gpuqual {

/// Matches canonical case ids against a suite-style pattern, in which `*` also matches any text.
class IdPattern {
 public:
  /// Throws UsageError if the pattern is malformed.
  explicit IdPattern(std::string_view text);

  [[nodiscard]] bool matches(const std::string& id) const;

 private:
  std::unordered_set<std::string> ids_;
  std::vector<std::string> globs_;
};

}  // namespace gpuqual
