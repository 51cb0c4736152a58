#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

/// Reads shapes in brackets, as Python, NumPy, PyTorch and JSON print them. The innermost brackets hold one shape, and
/// any around them are a list, which may span lines. Throws UsageError for text that is wrong or ambiguous.
class ShapeList {
 public:
  /// True for text that starts as `(512, 512)`, `[[64`, `torch.Size([8` or `sizes = [` does.
  static bool opens(std::string_view text);
  /// Rewrites text that holds exactly one shape as a pattern, such as "512x512".
  static std::string only_shape(std::string_view text);

  /// Takes the next line, without its comment, and returns the shapes that end in it.
  std::vector<std::string> read(std::string_view line);
  [[nodiscard]] bool is_open() const { return !closers_.empty(); }

 private:
  void open_brackets(char bracket, std::string_view line);
  /// Closes the innermost brackets, and returns the shape that they held, or "" if they held no numbers.
  std::string close_brackets(bool may_be_lengths);

  std::string closers_;            // The brackets that remain to be closed, with the innermost last.
  std::vector<std::string> axes_;  // The numbers since the last bracket.
  bool in_innermost_ = false;      // True if the last bracket was an opening one.
};

}  // namespace gpuqual
