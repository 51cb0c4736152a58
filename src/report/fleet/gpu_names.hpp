#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/fleet/gpus.hpp"
#include "analysis/redactor.hpp"
#include "report/verdict_text.hpp"

namespace gpuqual {

/// Names the GPUs of a fleet. Their directories are named after hosts, so a redacted report numbers them instead.
class GpuNames {
 public:
  GpuNames(Privacy privacy, const RunList& runs, const std::vector<MissingRun>& absent);

  /// Returns "" for a run that is not part of the fleet.
  [[nodiscard]] std::string of(const RunResult& run) const;
  [[nodiscard]] std::string of(const MissingRun& missing) const;
  /// Redacts text that comes from `run`.
  [[nodiscard]] std::string text(const RunResult& run, const std::string& text) const;
  /// Returns a redactor for text about two runs of one GPU. Either run may be null.
  [[nodiscard]] Redactor redactor(const RunResult* before, const RunResult* after) const;
  /// Returns a note that explains the numbers, or nothing if real names are shown.
  [[nodiscard]] std::vector<std::string> explanation() const;

 private:
  Privacy privacy_;
  std::map<const RunResult*, std::size_t> gpus_;
  std::map<std::string, std::size_t> absent_;
};

}  // namespace gpuqual
