#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "results/run.hpp"

// Limits that keep a damaged record from taking unbounded time or memory to read. The writer applies them too, so it
// never writes a record that a reader rejects. Exceeding a limit throws UsageError.
namespace gpuqual {

/// The limit on the length of any line after the header, and on the memory that its arrays and maps decode to. It is
/// twice the longest reply that a worker may send.
inline constexpr std::size_t max_line_bytes = std::size_t{32} << 20U;

/// The limit on the memory that the arrays and maps of a header of that length decode to.
constexpr std::size_t max_header_item_bytes(std::size_t text_bytes) { return max_line_bytes + 4 * text_bytes; }

struct LineSize {
  std::size_t text_bytes = 0;
  std::size_t item_bytes = 0;  ///< The memory that its arrays and maps decode to.
};

/// Limits the length of the header in proportion to the cases that it lists, while it is still being read.
class HeaderLimit {
 public:
  /// `text` is the header or a prefix of it. Each call must pass at least as much as the previous call.
  void check(std::string_view text);

 private:
  void check_length(std::size_t bytes) const;

  std::size_t cases_ = 0;
  std::size_t searched_ = 0;
};

/// Applies the limits to a complete header.
void check_header_size(std::string_view text, std::size_t item_bytes);

/// Limits the lines after the header in proportion to the number of results that the run's cases and rounds produce.
class RecordBudget {
 public:
  RecordBudget() = default;
  explicit RecordBudget(const RunHeader& header);

  void charge(const Entry& entry, LineSize size);
  /// Counts lines that are empty or of an unknown type.
  void charge_ignored(std::size_t lines, std::size_t text_bytes);

 private:
  void count_libraries(std::size_t count);
  void spend(std::size_t lines, std::size_t bytes);

  std::uint64_t results_ = 0;
  std::uint64_t provisional_results_ = 0;  // counted since the run was last started or resumed
  std::uint64_t libraries_ = 0;
  std::uint64_t lines_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace gpuqual
