#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "gpuqual/errors.hpp"
#include "results/json_lines.hpp"
#include "results/record_limits.hpp"
#include "results/run.hpp"
#include "util/files.hpp"
#include "util/stopwatch.hpp"

namespace gpuqual {

inline constexpr std::string_view record_name = "results.jsonl";

/// The record cannot be appended to, because the disk is full or a size limit was reached. Earlier lines are intact.
class RecordUnwritable : public Error {
 public:
  using Error::Error;
};

/// Returns the directory of a run, given either that directory or the record in it.
std::filesystem::path run_directory(const std::filesystem::path& directory_or_record);

/// True if the directory has results.jsonl or results.jsonl.gz.
bool holds_record(const std::filesystem::path& directory);

/// Lists the run directories and record files directly inside `directory`, sorted by name.
std::vector<std::filesystem::path> runs_in(const std::filesystem::path& directory);

/// Reads a run from its directory or its record. A truncated last line is ignored; other damage throws UsageError.
Run read_run(const std::filesystem::path& directory_or_record, Keep keep = Keep::everything);

/// The only writer of a run's record. It holds a file lock, which is released even if the process is killed.
class Record {
 public:
  /// Creates the directory if necessary, and reads the run in it, if any. Throws UsageError if another process is
  /// writing there.
  explicit Record(const std::filesystem::path& directory);

  [[nodiscard]] bool holds_run() const { return run_.has_value(); }
  [[nodiscard]] const Run& run() const;

  void start(RunHeader header);
  /// Appends one line. The whole line has been written to the file when this returns.
  void append(const Entry& entry);

 private:
  void write_line(const std::string& line, bool sync);

  std::filesystem::path file_;
  Descriptor descriptor_;
  std::optional<Run> run_;
  RecordBudget budget_;
  std::size_t whole_bytes_ = 0;  // the file's length up to the end of its last complete line
  bool truncated_ = false;
  Stopwatch since_sync_;
};

}  // namespace gpuqual
