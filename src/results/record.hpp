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

/// The record cannot grow, as on a full disk or at one of its limits. What it held before is intact.
class RecordUnwritable : public Error {
 public:
  using Error::Error;
};

/// The directory of a run, given that directory or its record.
std::filesystem::path run_directory(const std::filesystem::path& directory_or_record);

/// Whether the directory has a record, plain or as results.jsonl.gz.
bool holds_record(const std::filesystem::path& directory);

/// The directories of runs, and the records, that lie directly in `directory`, in the order of their names.
std::vector<std::filesystem::path> runs_in(const std::filesystem::path& directory);

/// Reads a run from its directory or its record. A torn last line is ignored; any other damage is a UsageError.
Run read_run(const std::filesystem::path& directory_or_record, Keep keep = Keep::everything);

/// The sole writer of a run's record. It holds a lock that ends with the process, however that ends.
class Record {
 public:
  /// Makes the directory if need be and reads the run that it holds, if any. Throws UsageError if another process is
  /// writing there.
  explicit Record(const std::filesystem::path& directory);

  [[nodiscard]] bool holds_run() const { return run_.has_value(); }
  [[nodiscard]] const Run& run() const;

  void start(RunHeader header);
  /// The line is in the file, whole, when this returns.
  void append(const Entry& entry);

 private:
  void write_line(const std::string& line, bool sync);

  std::filesystem::path file_;
  Descriptor descriptor_;
  std::optional<Run> run_;
  RecordBudget budget_;
  std::size_t whole_bytes_ = 0;  // up to the end of the last whole line
  bool torn_ = false;
  Stopwatch since_sync_;
};

}  // namespace gpuqual
