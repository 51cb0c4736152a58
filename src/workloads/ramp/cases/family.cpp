#include "workloads/ramp/cases/family.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "gpuqual/fit_options.hpp"
#include "harness/error_norms.hpp"
#include "suite/traits.hpp"
#include "util/numeric.hpp"
#include "workloads/common/cases/family_helpers.hpp"
#include "workloads/ramp/cases/ramp_case.hpp"
#include "workloads/ramp/kernels/chunk.hpp"

namespace gpuqual::ramp {
namespace {

enum class Impl : std::uint8_t { rows, padded, fftw };

/// An allowance for cuFFT's tables on the GPU, and for FFTW's tables and the per-thread rows on the host.
constexpr std::uint64_t tables_bytes = std::uint64_t{64} << 20U;

Projections read_projections(CaseId& id) {
  Projections projections;
  projections.problem.precision = id.precision({Precision::f32, Precision::f64});
  projections.problem.shape = id.shape(3);
  projections.problem.spacing = id.decimal("spacing", 1);
  projections.data = static_cast<Data>(id.choice("data", {"noise", "tens"}));
  return projections;
}

void read_method(CaseId& id, Impl impl, Problem& problem) {
  // The default is repeated here, so that an id keeps its meaning if the library's default changes.
  constexpr std::uint64_t default_budget_bytes = std::uint64_t{48} << 20U;
  if (impl == Impl::rows) problem.budget_bytes = id.count("budget", default_budget_bytes);
  if (impl == Impl::padded) {
    problem.method = Method::padded;
    problem.greatest_factor = id.count("factor", 2);
    const auto factor = problem.greatest_factor;
    if (factor != 2 && factor != 7 && factor != 13)
      id.refuse(fmt::format("the factor must be one of 2, 7, 13, not {}", factor));
  }
  id.reserve("budget", "impl=rows");
  id.reserve("factor", "impl=padded");
  for (const auto* key : {"budget", "factor"}) id.exclude_from_seed(key);
}

/// Counts two real transforms of twice the width for each row, at the conventional 2.5 N log2 N, whatever the method.
double nominal_flops(const Problem& problem) {
  const auto length = 2 * static_cast<double>(problem.shape.back());
  return 2 * 2.5 * length * std::log2(length) * static_cast<double>(rows_of(problem));
}

Description describe_work(const Problem& problem) {
  const auto elements = rows_of(problem) * problem.shape.back();
  return {.traits = {{"precision", std::string(name_of(problem.precision))},
                     {transforms_trait, fmt::format("{}", fmt::join(transform_shape(problem), "x"))}},
          .shape = problem.shape,
          .elements = elements,
          .flops = nominal_flops(problem),
          .moved_bytes = 2 * elements * bytes_of(problem.precision),
          .host_bytes = std::min(comparison_chunk_bytes, elements * bytes_of(problem.precision)) + tables_bytes};
}

Description describe_fftw(const Problem& problem) {
  auto description = describe_work(problem);
  description.on_gpu = false;
  description.host_bytes += description.moved_bytes;
  return description;
}

Description describe_gpu(const Problem& problem) {
  // The timer blocks the stream until all work is enqueued, and many more chunks would overflow the launch queue.
  constexpr std::uint64_t max_queued_chunks = 32;
  auto description = describe_work(problem);
  description.libraries = {"cufft"};
  const auto chunk = chunk_of(problem, problem.budget_bytes);
  const auto arrays_bytes = array_bytes(chunk, problem.precision);
  description.min_device_bytes = description.moved_bytes;
  if (problem.method == Method::rows) {
    description.max_device_bytes = description.moved_bytes + problem.budget_bytes + tables_bytes;
    description.traits["memory"] = "bounded";
    description.host_driven = rows_of(problem) > max_queued_chunks * chunk.rows;
  } else {
    // The number of projections is not padded, so cuFFT may need Bluestein's algorithm, which takes more memory.
    const std::uint64_t copies = largest_prime_factor_of(chunk.planes) > largest_radix ? 11 : 2;
    description.max_device_bytes = description.moved_bytes + copies * arrays_bytes + tables_bytes;
  }
  return description;
}

}  // namespace

std::unique_ptr<Case> make_case(CaseId& id) {
  auto projections = read_projections(id);
  const auto impl = static_cast<Impl>(id.choice("impl", {"rows", "padded", "fftw"}));
  // The baseline's id is built before `budget` and `factor` are read, because the baseline does not accept them.
  const auto baseline = id.with_impl("fftw");
  FitOptions fit_options{.budgets = {"budget"}};
  if (impl == Impl::padded) {
    fit_options.methods = {id.with_impl("rows"), id.canonical() + "/factor=7", id.canonical() + "/factor=13"};
  }
  read_method(id, impl, projections.problem);
  require_valid(id, projections.problem);
  if (impl == Impl::fftw) return make_fftw_case(projections, describe_fftw(projections.problem));
  auto description = describe_gpu(projections.problem);
  description.baseline = baseline;
  set_fit_options(description, fit_options);
#if GPUQUAL_CUDA
  return make_gpu_case(projections, description);
#else
  return described_only(description);
#endif
}

}  // namespace gpuqual::ramp
