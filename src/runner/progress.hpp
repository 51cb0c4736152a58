#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace gpuqual {

/// How far one phase of a run has come.
struct Progress {
  std::string phase;
  std::size_t cases = 0;
  double effort = 0;  ///< Of all its cases, in any unit.
  std::size_t begun = 0;
  double effort_done = 0;

  /// At the pace so far. Empty while that says too little.
  [[nodiscard]] std::optional<double> left_s(double phase_s) const;
  /// "checking: 120/9000, 14 s, about 17 min left"
  [[nodiscard]] std::string text(double phase_s) const;
};

}  // namespace gpuqual
