#pragma once

#include "gpuqual/case_id.hpp"
#include "gpuqual/errors.hpp"

namespace gpuqual {

/// Refuses the id if the `validate` of a kernels' library refuses its problem.
template <class Problem>
void require_valid(const CaseId& id, const Problem& problem) {
  try {
    validate(problem);
  } catch (const UsageError& error) {
    id.refuse(error.what());
  }
}

}  // namespace gpuqual
