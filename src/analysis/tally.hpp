#pragma once

#include <cstddef>
#include <vector>

#include "analysis/case_result.hpp"

namespace gpuqual {

/// The number of a run's cases with each outcome.
struct Tally {
  std::size_t asked = 0;
  std::size_t checked = 0;  ///< The cases that passed, failed or showed a known issue.
  std::size_t checked_on_gpu = 0;
  std::size_t failed = 0;
  std::size_t errors = 0;
  std::size_t known = 0;
  std::size_t skipped = 0;
  std::size_t not_run = 0;
  std::size_t timed = 0;
};

Tally tally_of(const CaseResults& cases);

}  // namespace gpuqual
