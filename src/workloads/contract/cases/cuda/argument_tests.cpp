#include <fmt/format.h>

#include <array>
#include <vector>

#include "gpu/cuda/cufft_extras.hpp"
#include "workloads/contract/cases/cuda/contract_tests.hpp"

namespace gpuqual::contract {
namespace {

/// Executes a plan that cuFFT may reject. If it does not, the output must be correct.
void expect_correct_or_rejected(TestContext& context, const fft::CufftPlan& plan, TransformBuffers& arrays,
                                std::string_view name, std::string_view when) {
  arrays.prepare(context.next_seed());
  const auto status = arrays.execute(plan);
  context.collector.observe(name, status_name(status));
  if (status == CUFFT_SUCCESS) context.collector.add_output(arrays.verify(), when);
}

}  // namespace

void test_overflow(TestContext& context) {
  fft::CufftPlan plan({.transform = context.params.transform, .calling = {.planner = fft::Planner::many}});
  const auto status = plan.make();
  context.collector.observe("32_bit_planner", status_name(status));
  const bool rejected = status != CUFFT_SUCCESS && status != CUFFT_ALLOC_FAILED;
  if (!rejected && context.succeeds(status, "planning"))
    context.run(plan, context.buffers, "with a plan of the 32-bit planner");
}

void test_invalid(TestContext& context) {
  const auto attempt = [&](std::string_view name, const fft::Transform& transform) {
    const auto status = fft::CufftPlan({.transform = transform}).make();
    context.collector.observe(name, status_name(status));
    return status;
  };
  for (const auto& [name, length] : {std::pair("length_of_0", 0), std::pair("negative_length", -8)}) {
    auto transform = context.params.transform;
    transform.shape.back() = static_cast<std::uint64_t>(length);
    context.collector.expect_none("invalid_accepted", attempt(name, transform) == CUFFT_SUCCESS ? 1 : 0,
                                  fmt::format("a length of {} was planned", length));
  }
  auto transform = context.params.transform;
  transform.batch = 0;
  attempt("batch_of_0", transform);

  fft::CufftPlan planned({.transform = context.params.transform});
  if (!context.succeeds(planned.make(), "planning after refusals")) return;
  context.run(planned, context.buffers, "after refusals");
}

// All that cuFFT asks of an array is the alignment of a complex number.
void test_offset(TestContext& context) {
  const auto complex_bytes = 2 * context.params.transform.scalar_bytes();
  const auto plan = context.plan(context.params.transform);
  if (!plan) return;
  for (const auto& [input, output] : std::array<std::array<std::size_t, 2>, 3>{{{1, 0}, {0, 1}, {3, 1}}}) {
    TransformBuffers arrays(context.params.transform, context.executor, input * complex_bytes, output * complex_bytes);
    context.run(*plan, arrays, fmt::format("with the input {} and the output {} complex numbers on", input, output));
  }
}

void test_misaligned(TestContext& context) {
  const auto& transform = context.params.transform;
  const auto plan = context.plan(transform);
  if (!plan) return;
  const bool input = transform.kind == fft::Kind::r2c || transform.inplace;
  const auto shift = transform.scalar_bytes();
  TransformBuffers arrays(transform, context.executor, input ? shift : 0, input ? 0 : shift);
  expect_correct_or_rejected(context, *plan, arrays, "misaligned_real_array",
                             "with the real array off a complex number's alignment");
  context.run(*plan, context.buffers, "after a misaligned array");
}

void test_work_alignment(TestContext& context) {
  const auto plan = context.plan(context.params.transform, {.caller_work = true});
  if (!plan) return;
  const auto area = make_guarded_buffer(context.executor, "work area", Role::scratch, plan->work_bytes(), 4);
  if (const auto status = plan->set_work_area(area->address()); status != CUFFT_SUCCESS) {
    context.collector.observe(misaligned_work_key, status_name(status));
    return;
  }
  expect_correct_or_rejected(context, *plan, context.buffers, misaligned_work_key, "with the work area 4 bytes off");
  context.collector.add_output(check_guard_bands({area.get()}), "with the work area 4 bytes off");
}

}  // namespace gpuqual::contract
