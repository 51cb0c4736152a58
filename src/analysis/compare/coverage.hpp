#pragma once

#include <cstdint>
#include <vector>

#include "analysis/compare/run_pair.hpp"
#include "analysis/verdict.hpp"

namespace gpuqual {

// What one of two runs measured and the other did not.

/// The figures that a run may lack.
enum class Figure : std::uint8_t {
  peak,
  leak,
  work_area,
  allocated_once,
  first_plan,
  // The first release did not record the rest.
  call_time,
  plan_gpu_memory,
  plan_host_memory,
  process_gpu_memory,
  process_host_memory,
  determinism,
};

/// Its key in the record.
std::string_view name_of(Figure figure);

struct Coverage {
  Verdict verdict;                   ///< What is missing that costs the verdict.
  std::vector<Figure> not_compared;  ///< What is missing because a run is from before it was measured.
};

Coverage coverage_of(const RunPair& runs);

}  // namespace gpuqual
