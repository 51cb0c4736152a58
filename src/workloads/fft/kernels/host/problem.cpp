#include <fmt/format.h>

#include "workloads/common/kernels/host/arguments.hpp"
#include "workloads/fft/kernels/host/passes.hpp"

namespace gpuqual::staged {

std::size_t least_budget_bytes(const Problem& problem) {
  // Bluestein's method works in two arrays of up to four times the length, of complex numbers even for a real line.
  constexpr std::size_t lines_of_work_area = 21;
  if (problem.kind > Kind::c2r || problem.precision > Precision::f64) {
    throw UsageError("the problem's kind or precision is not one of its enum's values");
  }
  if (problem.shape.size() < 2 || problem.shape.size() > 3) {
    throw UsageError(fmt::format("a staged transform has 2 or 3 axes, not {}", problem.shape.size()));
  }
  require_sizes(problem.shape, problem.batch);
  return (slabs_in_flight + lines_of_work_area) * least_slab_bytes(problem);
}

void validate(const Problem& problem) {
  require_budget(problem.budget_bytes, least_budget_bytes(problem));
  if (problem.inverse && problem.kind != Kind::c2c) throw UsageError("only c2c has an inverse: that of r2c is c2r");
}

}  // namespace gpuqual::staged
