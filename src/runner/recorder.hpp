#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "results/record.hpp"

namespace gpuqual {

/// Describes a run that stopped before it finished. The reason has already been printed.
struct EarlyEnd {
  const Record* record = nullptr;           ///< The record to which `unrecorded_failure` belongs.
  std::optional<Entry> unrecorded_failure;  ///< A failure that could not be written. It must still fail the run.
};

/// Lets several threads append to one record.
class Recorder {
 public:
  Recorder(Record& record, EarlyEnd& early_end) : record_(record), early_end_(early_end) {}

  /// While threads append, only the header is safe to read: the selected cases, settings, machine and known issues.
  [[nodiscard]] const Run& run() const { return record_.run(); }
  [[nodiscard]] std::vector<Library> libraries() const;

  /// Throws if the entry cannot be written. If the entry is a failure, it is first saved in the `EarlyEnd`.
  void append(const Entry& entry);
  /// Records the libraries that are not yet in the record.
  void add_libraries(const std::vector<Library>& mapped);

 private:
  Record& record_;
  EarlyEnd& early_end_;
  mutable std::mutex mutex_;
};

}  // namespace gpuqual
