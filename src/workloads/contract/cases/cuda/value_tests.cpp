#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "workloads/contract/cases/cuda/contract_tests.hpp"

namespace gpuqual::contract {
namespace {

void set_input_scalar(const TransformBuffers& arrays, std::uint64_t offset, double value) {
  const auto bytes = arrays.transform().scalar_bytes();
  double storage = 0;
  fft::Scalars{.address = &storage, .precision = arrays.transform().precision}.store(0, value);
  arrays.input().write(offset * bytes, std::as_bytes(std::span(&storage, 1)).first(bytes));
}

/// Counts, for each batch member, the output elements with a scalar for which `holds` is true.
std::vector<std::uint64_t> count_by_member(const TransformBuffers& arrays, const std::function<bool(double)>& holds) {
  wait_for_gpu();
  std::vector<std::byte> copy(arrays.output().size_bytes());
  arrays.output().read(0, copy);
  const fft::View view(arrays.transform(), fft::Side::output, copy.data());
  std::vector<std::uint64_t> counts(view.array.sizes.member);
  for (std::uint64_t index = 0; index < view.array.elements(); ++index) {
    const auto point = view.array.point(index);
    const auto first = view.array.offset(point) * view.array.components;
    if (holds(view.scalars.load(first)) || holds(view.scalars.load(first + view.array.components - 1))) {
      ++counts[point.member];
    }
  }
  return counts;
}

std::uint64_t members_with_any(const std::vector<std::uint64_t>& counts) {
  return counts.size() - static_cast<std::uint64_t>(std::ranges::count(counts, 0));
}

bool is_not_finite(double value) { return !std::isfinite(value); }

}  // namespace

// `run` checks that c2c and r2c keep their input. cuFFT makes no such promise for c2r, so that is only observed.
void test_input(TestContext& context) {
  context.run(context.buffers, "with a new plan");
  if (context.params.transform.kind != fft::Kind::c2r) return;
  context.collector.observe("input", context.buffers.input_is_unchanged() ? "kept" : "overwritten");
}

void test_hermitian(TestContext& context) {
  const auto plan = context.plan(context.params.transform);
  if (!plan) return;
  const auto length = context.params.transform.shape.back();
  for (const auto& [name, bin] :
       {std::pair("imaginary_first_bin", std::uint64_t{0}), std::pair("imaginary_last_bin", length / 2)}) {
    if (bin != 0 && length % 2 != 0) continue;
    context.buffers.prepare(context.next_seed());
    set_input_scalar(context.buffers, 2 * bin + 1, 100);
    if (!context.succeeds(context.buffers.execute(*plan), "executing")) return;
    const bool ignored = std::ranges::all_of(context.buffers.verify().checks, passes);
    context.collector.observe(name, ignored ? "ignored" : "leaks into the result");
  }
  context.run(*plan, context.buffers, "after input that was not Hermitian");
}

// Every output of a batch member depends on its first input scalar, so a NaN there must reach them all.
void test_nan(TestContext& context) {
  const auto& transform = context.params.transform;
  const auto plan = context.plan(transform);
  if (!plan) return;
  const auto member = transform.batch / 2;
  const auto input = transform.array(fft::Side::input);
  const auto elements = transform.array(fft::Side::output).elements() / transform.batch;
  for (const auto& [name, value] :
       {std::pair("nan", std::numeric_limits<double>::quiet_NaN()), std::pair("infinity", HUGE_VAL)}) {
    context.buffers.prepare(context.next_seed());
    set_input_scalar(context.buffers, member * input.steps.member * input.components, value);
    if (!context.succeeds(context.buffers.execute(*plan), "executing")) return;
    auto counts = count_by_member(context.buffers, is_not_finite);
    const auto lost = elements - std::exchange(counts[member], 0);
    context.collector.expect_none("nan_lost", static_cast<double>(lost),
                                  fmt::format("{} outputs of an input with {} are finite", lost, name));
    context.collector.observe(fmt::format("other_members_with_{}", name), std::to_string(members_with_any(counts)));
  }
  context.run(*plan, context.buffers, "after input with NaN");
}

void test_subnormal(TestContext& context) {
  const auto plan = context.plan(context.params.transform);
  if (!plan) return;
  const int least = element_type(context.params.transform.precision).min_exponent;
  const auto execute = [&](int exponent) {
    context.buffers.prepare(context.next_seed(), std::ldexp(1.0, exponent));
    return context.succeeds(context.buffers.execute(*plan), "executing");
  };
  // At these scales no sum overflows and no significant bit underflows, so the usual tolerances apply.
  for (const int exponent : {least * 3 / 5, -least * 3 / 5}) {
    if (execute(exponent))
      context.collector.add_output(context.buffers.verify(), fmt::format("with input times 2^{}", exponent));
  }
  if (!execute(least - 4)) return;
  const auto not_finite = members_with_any(count_by_member(context.buffers, is_not_finite));
  context.collector.expect_none("not_finite", static_cast<double>(not_finite), "subnormal input gave NaN or infinity");
  const auto kept = members_with_any(count_by_member(context.buffers, [](double value) { return value != 0; }));
  context.collector.observe("subnormal_input", kept > 0 ? "kept" : "flushed to zero");
}

}  // namespace gpuqual::contract
