#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include "results/json_lines.hpp"
#include "results/record_limits.hpp"
#include "results/run.hpp"

namespace gpuqual {

struct RecordContents {
  std::optional<Run> run;       ///< Empty if the file is, or if its first line is torn.
  std::size_t whole_bytes = 0;  ///< Of the lines that were read, each with a line end even if it had none.
  bool torn = false;            ///< The file stops short of a line end.
  bool compressed = false;
  RecordBudget budget;  ///< With the lines that were read charged to it.
};

/// Reads from start to end, so `file` may be a pipe, or compressed with gzip. Throws UsageError for any damage but a
/// torn last line, and for a record beyond the limits of core/record_limits.hpp.
RecordContents read_record(const std::filesystem::path& file, Keep keep);

}  // namespace gpuqual
