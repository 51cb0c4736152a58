#include <fmt/format.h>

#include <array>
#include <vector>

#include "gpu/cuda/cufft_extras.hpp"
#include "workloads/contract/cases/cuda/contract_tests.hpp"

namespace gpuqual::contract {
namespace {

/// A call that may be refused, but must not be wrong.
void right_or_refused(Bench& bench, const fft::CufftPlan& plan, Specimen& arrays, std::string_view name,
                      std::string_view when) {
  arrays.prepare(bench.next_seed());
  const auto status = arrays.execute(plan);
  bench.minutes.observe(name, status_name(status));
  if (status == CUFFT_SUCCESS) bench.minutes.add_output(arrays.verify(), when);
}

}  // namespace

void try_overflow(Bench& bench) {
  fft::CufftPlan plan({.transform = bench.order.transform, .calling = {.planner = fft::Planner::many}});
  const auto status = plan.make();
  bench.minutes.observe("32_bit_planner", status_name(status));
  const bool declined = status != CUFFT_SUCCESS && status != CUFFT_ALLOC_FAILED;
  if (!declined && bench.succeeds(status, "planning"))
    bench.run(plan, bench.specimen, "with a plan of the 32-bit planner");
}

void try_invalid(Bench& bench) {
  const auto attempt = [&](std::string_view name, const fft::Transform& transform) {
    const auto status = fft::CufftPlan({.transform = transform}).make();
    bench.minutes.observe(name, status_name(status));
    return status;
  };
  for (const auto& [name, length] : {std::pair("length_of_0", 0), std::pair("negative_length", -8)}) {
    auto transform = bench.order.transform;
    transform.shape.back() = static_cast<std::uint64_t>(length);
    bench.minutes.expect_none("invalid_accepted", attempt(name, transform) == CUFFT_SUCCESS ? 1 : 0,
                              fmt::format("a length of {} was planned", length));
  }
  auto transform = bench.order.transform;
  transform.batch = 0;
  attempt("batch_of_0", transform);

  fft::CufftPlan planned({.transform = bench.order.transform});
  if (!bench.succeeds(planned.make(), "planning after refusals")) return;
  bench.run(planned, bench.specimen, "after refusals");
}

// All that cuFFT asks of an array is the alignment of a complex number.
void try_offset(Bench& bench) {
  const auto complex_bytes = 2 * bench.order.transform.scalar_bytes();
  const auto plan = bench.plan(bench.order.transform);
  if (!plan) return;
  for (const auto& [input, output] : std::array<std::array<std::size_t, 2>, 3>{{{1, 0}, {0, 1}, {3, 1}}}) {
    Specimen arrays(bench.order.transform, bench.site, input * complex_bytes, output * complex_bytes);
    bench.run(*plan, arrays, fmt::format("with the input {} and the output {} complex numbers on", input, output));
  }
}

void try_misaligned(Bench& bench) {
  const auto& transform = bench.order.transform;
  const auto plan = bench.plan(transform);
  if (!plan) return;
  const bool input = transform.kind == fft::Kind::r2c || transform.inplace;
  const auto shift = transform.scalar_bytes();
  Specimen arrays(transform, bench.site, input ? shift : 0, input ? 0 : shift);
  right_or_refused(bench, *plan, arrays, "misaligned_real_array",
                   "with the real array off a complex number's alignment");
  bench.run(*plan, bench.specimen, "after a misaligned array");
}

void try_work_alignment(Bench& bench) {
  const auto plan = bench.plan(bench.order.transform, {.caller_work = true});
  if (!plan) return;
  const auto area = guarded(bench.site, "work area", Role::scratch, plan->work_bytes(), 4);
  if (const auto status = plan->set_work_area(area->address()); status != CUFFT_SUCCESS) {
    bench.minutes.observe(misaligned_work_key, status_name(status));
    return;
  }
  right_or_refused(bench, *plan, bench.specimen, misaligned_work_key, "with the work area 4 bytes off");
  bench.minutes.add_output(judge_guards({area.get()}), "with the work area 4 bytes off");
}

}  // namespace gpuqual::contract
