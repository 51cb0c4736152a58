#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include "results/json_lines.hpp"
#include "results/record_limits.hpp"
#include "results/run.hpp"

namespace gpuqual {

struct RecordContents {
  std::optional<Run> run;       ///< Empty if the file is empty or its header is truncated.
  std::size_t whole_bytes = 0;  ///< The length of the valid lines, counting a newline for each.
  bool truncated = false;       ///< True if the file does not end with a newline.
  bool compressed = false;
  RecordBudget budget;  ///< What is left of the size limits after the lines that were read.
};

/// Reads a record sequentially, so `file` may be a pipe or compressed with gzip. Throws UsageError for any damage other
/// than a truncated last line, and for a record that exceeds the limits in record_limits.hpp.
RecordContents read_record(const std::filesystem::path& file, Keep keep);

}  // namespace gpuqual
