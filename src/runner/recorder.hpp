#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "results/record.hpp"

namespace gpuqual {

/// The runs ended before they were finished. The console has been told why.
struct EarlyEnd {
  const Record* record = nullptr;           ///< Had no room for the next.
  std::optional<Entry> unrecorded_failure;  ///< Must count all the same.
};

/// The way into a record for any number of threads.
class Recorder {
 public:
  Recorder(Record& record, EarlyEnd& early_end) : record_(record), early_end_(early_end) {}

  /// While threads append, read only the cases as they were asked for, the settings, the machine and the known issues.
  [[nodiscard]] const Run& run() const { return record_.run(); }
  [[nodiscard]] std::vector<Library> libraries() const;

  /// A failure that cannot be written goes to the early end.
  void append(const Entry& entry);
  /// Appends those that the record lacks.
  void add_libraries(const std::vector<Library>& mapped);

 private:
  Record& record_;
  EarlyEnd& early_end_;
  mutable std::mutex mutex_;
};

}  // namespace gpuqual
