#include "workloads/dense/cases/family.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "gpuqual/fit_options.hpp"
#include "workloads/common/cases/described_only.hpp"
#include "workloads/dense/cases/dense_case.hpp"
#include "workloads/dense/cases/read_problem.hpp"

namespace gpuqual::dense {
namespace {

constexpr std::uint64_t largest_int = std::numeric_limits<int>::max();

std::uint64_t index_bytes(const Problem& problem) {
  return problem.batch * problem.pivots() * problem.pivot_bytes() + problem.infos() * sizeof(int);
}

std::uint64_t data_bytes(const Problem& problem) {
  const auto operands = problem.operands();
  return operands.a.bytes() + operands.b.bytes() + operands.x.bytes() + index_bytes(problem);
}

std::uint64_t pointer_bytes(const Problem& problem) {
  const auto operands = problem.operands();
  const std::uint64_t arrays = 1 + (operands.a.rows > 0 ? 1U : 0U) + (operands.b.rows > 0 ? 1U : 0U);
  return takes_pointer_arrays(problem) ? arrays * problem.batch * sizeof(void*) : 0;
}

/// Without padding, and without a triangle that is not read.
std::uint64_t held_bytes(const Operand& operand) {
  const bool is_triangle = operand.pattern == Pattern::triangular || operand.pattern == Pattern::definite;
  const auto scalars = is_triangle ? operand.rows * (operand.rows + 1) / 2 : operand.rows * operand.columns;
  return scalars * operand.batch * operand.scalar_bytes();
}

std::string beyond_int(const Problem& problem) {
  const auto [a, b, x] = problem.operands();
  const auto largest = std::max({a.ld, a.columns, b.ld, b.columns, x.ld, x.columns});
  return largest > largest_int ? "sizes and leading dimensions must fit in an int" : "";
}

std::string beyond_vendor(const Problem& problem) {
  if (problem.is(Routine::matinv) && problem.n > 32) return "cuBLAS's matinvBatched takes sizes up to 32";
  if (problem.is(Routine::potrs) && problem.rhs > 1) return "cuSOLVER's potrsBatched takes one right-hand side";
  if (problem.batch > largest_int && !problem.is(Routine::xgetrf)) return "the batch must fit in an int";
  return beyond_int(problem);
}

Description describe_work(const Problem& problem) {
  const auto [a, b, x] = problem.operands();
  const std::uint64_t passes_over_x = x.pattern == Pattern::unset ? 1 : 2;
  return {.traits = {{"routine", std::string(name_of(problem.routine))},
                     {"precision", problem.single ? "f32" : "f64"},
                     {"bound", "arithmetic"}},
          .shape = {problem.n, problem.m},
          .elements = problem.m * problem.n * problem.batch,
          .flops = problem.member_flops() * static_cast<double>(problem.batch),
          .moved_bytes = held_bytes(a) + held_bytes(b) + passes_over_x * held_bytes(x) + index_bytes(problem),
          .host_bytes = verification_bytes(problem)};
}

Description describe_lapack(const Problem& problem) {
  auto description = describe_work(problem);
  description.on_gpu = false;
  description.unsupported = beyond_int(problem);
  description.host_bytes += data_bytes(problem);
  return description;
}

Description describe_vendor(const Problem& problem, const CaseId& id) {
  // Neither library documents a bound. This allows for the handles' work areas, and for a copy of the data.
  constexpr std::uint64_t handle_bytes = std::uint64_t{256} << 20U;
  auto description = describe_work(problem);
  description.baseline = id.with_impl("lapack");
  description.libraries = {"cublas"};
  if (is_from_cusolver(problem)) description.libraries.emplace_back("cusolver");
  description.unsupported = beyond_vendor(problem);
  description.min_device_bytes = data_bytes(problem) + pointer_bytes(problem);
  description.max_device_bytes = 2 * description.min_device_bytes + handle_bytes;
  set_fit_options(description, {.batch = "batch", .batch_size = problem.batch});
  return description;
}

}  // namespace

std::unique_ptr<Case> make_case(CaseId& id) {
  const auto problem = read_problem(id);
  const bool is_baseline = id.choice("impl", {is_from_cusolver(problem) ? "cusolver" : "cublas", "lapack"}) == 1;
  if (is_baseline) return make_lapack_case(problem, describe_lapack(problem));
#if GPUQUAL_CUDA
  const auto make = is_from_cusolver(problem) ? make_cusolver_case : make_cublas_case;
  return make(problem, describe_vendor(problem, id));
#else
  return described_only(describe_vendor(problem, id));
#endif
}

}  // namespace gpuqual::dense
