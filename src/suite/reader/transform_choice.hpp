#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

/// The transforms that a row of a table asks for: those of a bare size, until words such as `r2c` narrow them.
class TransformChoice {
 public:
  /// Whether the text says something about a transform, as `double`, `CUFFT_Z2Z` and `in place` do.
  static bool concerns(std::string_view text);

  /// Throws UsageError for a word that it does not know, or that contradicts an earlier one.
  void narrow(std::string_view text);

  /// `size` is what follows the precision in an id, as in `512x512/batch=4`.
  [[nodiscard]] std::vector<std::string> patterns(std::string_view size) const;

 private:
  unsigned allowed_ = ~0U;
};

}  // namespace gpuqual
