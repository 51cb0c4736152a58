#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "results/results.hpp"

namespace gpuqual {

inline constexpr const char* allow_skips_help =
    "Give a verdict even if a case that you named, or over 10% of a built-in suite, had to be skipped";

/// Counts skipped cases, to decide whether enough was tested for a verdict. Cases that were skipped for want of a GPU,
/// or because it was busy, have rules of their own and are left out.
class SkipCounts {
 public:
  /// `named` is as in `SelectedCase`.
  void add(const std::string& id, std::optional<bool> named, const Status& status);

  /// The cases that the user named and that were skipped. Any one of them leaves no verdict.
  [[nodiscard]] const std::vector<std::string>& named() const { return named_; }
  /// How many of the other cases count against the verdict; 0 if they are few enough to be expected.
  [[nodiscard]] std::size_t excessive() const;
  /// How many other cases there are.
  [[nodiscard]] std::size_t others() const { return others_; }

 private:
  std::vector<std::string> named_;
  std::size_t others_ = 0;
  std::size_t too_large_ = 0;
  std::size_t of_unknown_origin_ = 0;
};

}  // namespace gpuqual
