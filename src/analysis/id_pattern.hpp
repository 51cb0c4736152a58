#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace gpuqual {

/// A pattern as suites have them, in which `*` also stands for any text. It is held against canonical ids.
class IdPattern {
 public:
  /// Throws UsageError for one that is malformed.
  explicit IdPattern(std::string_view text);

  [[nodiscard]] bool matches(const std::string& id) const;

 private:
  std::unordered_set<std::string> ids_;
  std::vector<std::string> globs_;
};

}  // namespace gpuqual
