#include "workloads/dense/cases/family.hpp"

#include <limits>
#include <string>

#include "gpuqual/fit_options.hpp"
#include "gpuqual/rivals.hpp"
#include "suite/traits.hpp"
#include "workloads/common/cases/family_helpers.hpp"
#include "workloads/dense/cases/blas_case.hpp"
#include "workloads/dense/cases/dense_case.hpp"
#include "workloads/dense/cases/query.hpp"
#include "workloads/dense/cases/repro.hpp"
#include "workloads/dense/cases/routing.hpp"

namespace gpuqual::dense {
namespace {

constexpr std::uint64_t largest_int = std::numeric_limits<int>::max();

/// Neither library documents a bound on its memory. This allows for the work areas of a handle.
constexpr std::uint64_t handle_bytes = std::uint64_t{256} << 20U;

/// The bytes of the pivots, of `info`, and of whatever `bytes_of_operand` counts for each operand.
std::uint64_t total_bytes(const Routine& routine, const auto& bytes_of_operand) {
  auto bytes = routine.batch * routine.member_pivot_bytes() + routine.info_bytes();
  for (const auto& operand : routine.operands) bytes += bytes_of_operand(operand);
  return bytes;
}

/// The least memory traffic for an operand, which excludes padding and a triangle that is not read.
std::uint64_t traffic_bytes(const Operand& operand) {
  if (operand.role == Role::scratch) return 0;
  const auto scalars = operand.is_triangle() ? operand.rows * (operand.rows + 1) / 2 : operand.rows * operand.columns;
  return (operand.role == Role::in_out ? 2 : 1) * scalars * operand.batch * operand.element_bytes();
}

Description describe_work(const Routine& routine) {
  Description description{.traits = {{"routine", std::string(routine.name)},
                                     {"precision", std::string(name_of(routine.precision))},
                                     {"bound", "arithmetic"}},
                          .shape = {routine.n, routine.m},
                          .elements = routine.m * routine.n * routine.batch,
                          .flops = routine.flops * static_cast<double>(routine.batch),
                          .moved_bytes = total_bytes(routine, traffic_bytes),
                          .host_bytes = verification_bytes(routine).on_host};
  if (!routine.rivals.empty()) set_rivals(description, {routine.rivals});
  for (const auto& operand : routine.operands) {
    if (operand.ld <= largest_int && operand.columns <= largest_int) continue;
    description.unsupported = "sizes and leading dimensions must fit in an int";
  }
  return description;
}

Description describe_lapack(const Routine& routine) {
  auto description = describe_work(routine);
  description.on_gpu = false;
  description.host_bytes += verification_bytes(routine).on_device +
                            total_bytes(routine, [](const Operand& operand) { return operand.bytes(); });
  return description;
}

Description describe_vendor(const Routine& routine, const CaseId& id) {
  const auto pointer_bytes = routine.batching == Batching::pointer_arrays ? sizeof(void*) : 0;
  auto description = describe_work(routine);
  description.baseline = id.with_impl("lapack");
  description.libraries = routine.libraries();
  if (routine.batch > largest_int && routine.batching != Batching::one_by_one) {
    description.unsupported = "the batch must fit in an int";
  }
  if (!routine.unsupported.empty()) description.unsupported = routine.unsupported;
  description.min_device_bytes =
      total_bytes(routine, [&](const Operand& operand) { return operand.bytes() + operand.batch * pointer_bytes; });
  // A library may copy the data, and the work areas for eigenvalues and the SVD hold several copies.
  const auto copies = routine.is_spectral ? 8U : 2U;
  description.max_device_bytes = copies * description.min_device_bytes + routine.extra_work_bytes +
                                 routine.threads * handle_bytes + verification_bytes(routine).on_device;
  description.host_driven = routine.waits_for_gpu || routine.threads > 1;
  // A routine that waits for the GPU many times would have to wait for other workers' turns each time.
  constexpr std::uint64_t quickly_checked_elements = 40'000;
  if (routine.waits_for_gpu && (description.elements <= quickly_checked_elements || is_checked_in_place(routine))) {
    description.traits[quick_trait] = "yes";
  }
  // Known issues name a batch that is too large. Reports group cases by their traits, so only such batches get one.
  if (routine.waits_for_gpu && routine.batch > 0xffff)
    description.traits["large_batch"] = std::to_string(routine.batch);
  set_fit_options(description, {.batch = "batch", .batch_size = routine.batch});
  return description;
}

/// Reads the flag `query`.
bool is_query(CaseId& id, const Routine& routine) {
  const bool query = routine.sizing.exists() && id.flag("query");
  id.reserve("query", "routines that have a work area");
  return query;
}

/// Reads the flag `first_call`.
bool is_first_call(CaseId& id) {
  id.exclude_from_seed("first_call");
  return id.flag("first_call");
}

Description describe_query(const Description& full) {
  return {.libraries = full.libraries,
          .unsupported = full.unsupported,
          .traits = {{"routine", full.traits.at("routine")}, {"precision", full.traits.at("precision")}},
          .shape = full.shape,
          .max_device_bytes = handle_bytes,
          .host_driven = true};
}

}  // namespace

std::unique_ptr<Case> make_case(CaseId& id) {
  if (is_blas(id)) return blas::make_case(id);
  auto routine = read_routine(id);
  const bool query = is_query(id, *routine);
  const bool first_call = is_first_call(id);
  if (id.choice("impl", {routine->library, "lapack"}) == 1) {
    if (query) id.refuse("query asks cuSOLVER for the size of its work area, so it cannot go with impl=lapack");
    auto description = describe_lapack(*routine);
    return make_lapack_case(std::move(routine), std::move(description));
  }
  auto description = query ? describe_query(describe_vendor(*routine, id)) : describe_vendor(*routine, id);
  description.fresh_process = first_call;
#if GPUQUAL_CUDA
  if (query) return make_query_case(growing_routines(id, *routine), std::move(description));
  return make_gpu_case(std::move(routine), std::move(description));
#else
  return described_only(std::move(description));
#endif
}

ReproParts repro_parts(CaseId& id) {
  const auto require_vendor = [&](std::string_view library) {
    if (id.choice("impl", {library, "lapack"}) == 1)
      id.refuse("only a GPU case has a reproducer. Leave out impl=lapack.");
  };
  auto unread = id;
  if (const auto why = make_case(unread)->describe().unsupported; !why.empty()) id.refuse("it cannot run: " + why);
  if (is_blas(id)) {
    const auto routine = blas::read_routine(id);
    require_vendor("cublas");
    return blas_repro(routine);
  }
  const auto routine = read_routine(id);
  const bool query = is_query(id, *routine);
  is_first_call(id);  // A reproducer always makes the first call of its process.
  require_vendor(routine->library);
  return query ? query_repro(growing_routines(id, *routine)) : solver_repro(*routine, id.problem());
}

}  // namespace gpuqual::dense
