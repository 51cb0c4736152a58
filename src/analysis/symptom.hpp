#pragma once

#include <cstdint>

#include "analysis/case_result.hpp"

namespace gpuqual {

/// What a program would experience when a case goes wrong, from the most serious to the least.
enum class Symptom : std::uint8_t {
  wrong_numbers,
  stray_write,  ///< Memory outside the output was changed.
  no_output,    ///< The call reported success and wrote nothing.
  hang,
  crash,
  call_error,  ///< A call returned an error.
  invalid_accepted,
  excess_memory,
  broken_guarantee,  ///< Another documented guarantee does not hold, but the results are right.
};

/// True if a program would carry on with bad data, and never learn of it.
inline bool is_silent(Symptom symptom) { return symptom <= Symptom::no_output; }

/// Returns the most serious symptom of a case that went wrong. A failed check means wrong numbers unless it is known to
/// mean something milder.
Symptom symptom_of(const CaseResult& one);

/// Returns 0 if the case did not go wrong, and otherwise a number that is larger for a more serious symptom.
inline int severity_of_symptom(const CaseResult& one) {
  return one.went_wrong() ? 1 + static_cast<int>(Symptom::broken_guarantee) - static_cast<int>(symptom_of(one)) : 0;
}

inline bool is_silently_wrong(const CaseResult& one) { return one.went_wrong() && is_silent(symptom_of(one)); }

}  // namespace gpuqual
