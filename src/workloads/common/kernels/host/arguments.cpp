#include "workloads/common/kernels/host/arguments.hpp"

#include <fmt/ranges.h>

#include "gpuqual/case_id.hpp"

namespace gpuqual {

void require_sizes(const std::vector<std::uint64_t>& shape, std::uint64_t count) {
  for (const auto size : shape) {
    if (size == 0 || count == 0 || size > CaseId::max_count / count) {
      throw UsageError(fmt::format("the array, of {}, must have from 1 to 2^48 elements", fmt::join(shape, "x")));
    }
    count *= size;
  }
}

void require_budget(std::size_t budget_bytes, std::size_t least_bytes) {
  if (budget_bytes >= least_bytes) return;
  throw UsageError(fmt::format("the budget is {} bytes, and must be at least {}", budget_bytes, least_bytes));
}

}  // namespace gpuqual
