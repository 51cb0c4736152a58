#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/fleet/gpus.hpp"
#include "analysis/redactor.hpp"
#include "report/verdict_text.hpp"

namespace gpuqual {

/// How a report speaks of the GPUs of a fleet. Their directories bear the names of hosts, so in public they have
/// numbers.
class GpuNames {
 public:
  GpuNames(Privacy privacy, const RunList& runs, const std::vector<MissingRun>& absent);

  /// Empty for a run that is not among them.
  [[nodiscard]] std::string of(const RunResult& run) const;
  [[nodiscard]] std::string of(const MissingRun& absentee) const;
  /// What `run` says, fit to publish.
  [[nodiscard]] std::string text(const RunResult& run, const std::string& text) const;
  /// For what is said of two runs of one GPU. Either may be null.
  [[nodiscard]] Redactor redactor(const RunResult* before, const RunResult* after) const;
  /// A sentence for a reader who sees numbers; or none.
  [[nodiscard]] std::vector<std::string> explanation() const;

 private:
  Privacy privacy_;
  std::map<const RunResult*, std::size_t> gpus_;
  std::map<std::string, std::size_t> absent_;
};

}  // namespace gpuqual
