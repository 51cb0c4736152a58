#pragma once

#include <cstdint>
#include <vector>

#include "analysis/compare/run_pair.hpp"
#include "analysis/verdict.hpp"

namespace gpuqual {

// Finds what one of two runs measured and the other did not.

/// The values that a run may or may not have recorded.
enum class RecordedValue : std::uint8_t {
  peak,
  leak,
  work_area,
  allocated_once,
  first_plan,
  // The first release did not record the values from here on.
  call_time,
  plan_gpu_memory,
  plan_host_memory,
  process_gpu_memory,
  process_host_memory,
  determinism,
};

/// Returns the value's key in results.jsonl.
std::string_view name_of(RecordedValue value);

struct Coverage {
  Verdict verdict;                          ///< The missing data that prevents a verdict.
  std::vector<RecordedValue> not_compared;  ///< The values that one run lacks because its release did not measure them.
};

Coverage coverage_of(const RunPair& runs);

}  // namespace gpuqual
