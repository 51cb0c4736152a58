#pragma once

#include <string>

#include "analysis/fit/answer.hpp"
#include "results/machine.hpp"

namespace gpuqual {

struct FitReport {
  fit::Answer answer;
  Machine machine;     ///< That measured it.
  std::string record;  ///< The run that it is from, if no GPU was asked.
  std::optional<std::uint64_t> record_cap_bytes;
};

/// For a terminal. It ends with the verdict.
std::string fit_text(const FitReport& report);
std::string fit_json(const FitReport& report);

}  // namespace gpuqual
