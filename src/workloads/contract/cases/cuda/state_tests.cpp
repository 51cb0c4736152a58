#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <vector>

#include "gpu/cuda/cufft_extras.hpp"
#include "workloads/contract/cases/cuda/contract_tests.hpp"
#include "workloads/fft/cases/describe.hpp"

namespace gpuqual::contract {
namespace {

/// Returns similar transforms, which a plan cache with an incomplete key could confuse with this one.
std::vector<fft::Transform> neighbours_of(const fft::Transform& transform) {
  auto shorter = transform;
  shorter.shape.back() = std::max<std::uint64_t>(1, shorter.shape.back() - 1);
  auto transposed = transform;
  std::ranges::reverse(transposed.shape);
  auto fewer = transform;
  fewer.batch = transform.batch == 1 ? 2 : transform.batch - 1;
  return {shorter, longer(transform), transform.shape.size() > 1 ? transposed : fewer};
}

std::uint64_t output_hash(TestContext& context) {
  const auto& output = context.buffers.output();
  wait_for_gpu();
  return context.executor.space().hash({output.as<std::byte>(), output.size_bytes()})();
}

}  // namespace

void test_neighbours(TestContext& context) {
  const auto own = context.plan(context.params.transform);
  if (!own) return;
  {
    std::deque<TransformBuffers> all_buffers;
    std::vector<std::unique_ptr<fft::CufftPlan>> plans;
    for (const auto& transform : neighbours_of(context.params.transform)) {
      all_buffers.emplace_back(transform, context.executor);
      if (!plans.emplace_back(context.plan(transform))) return;
    }
    for (std::size_t index = 0; index < plans.size(); ++index) {
      context.run(*plans[index], all_buffers[index], "for a neighbouring shape");
    }
  }
  context.run(*own, context.buffers, "after plans of neighbouring shapes had come and gone");
}

void test_repeat(TestContext& context) {
  constexpr int executions = 6;
  const auto plan = context.plan(context.params.transform);
  if (!plan) return;
  // A plan may be used on other arrays, and a c2c plan both in place and out of place.
  auto replaced = context.params.transform;
  replaced.inplace = replaced.inplace != (replaced.kind == fft::Kind::c2c);
  TransformBuffers elsewhere(replaced, context.executor);
  for (int execution = 1; execution <= executions; ++execution) {
    context.run(*plan, execution % 3 == 0 ? elsewhere : context.buffers,
                fmt::format("in use {} of one plan", execution));
  }
}

void test_shared_work(TestContext& context) {
  TransformBuffers other(longer(context.params.transform), context.executor);
  const auto one_plan = context.plan(context.params.transform, {.caller_work = true});
  const auto other_plan = context.plan(other.transform(), {.caller_work = true});
  if (!one_plan || !other_plan) return;
  const auto bytes = std::max({one_plan->work_bytes(), other_plan->work_bytes(), std::size_t{1}});
  // The work area changes between executions, as it does when a framework provides one for each call.
  const auto new_area = [&] { return make_guarded_buffer(context.executor, "work area", Role::scratch, bytes); };
  for (const auto& area : {new_area(), new_area()}) {
    for (const auto* plan : {one_plan.get(), other_plan.get()}) {
      if (!context.succeeds(plan->set_work_area(area->address()), "setting the work area")) return;
    }
    context.run(*one_plan, context.buffers, "with a poisoned work area");
    context.run(*other_plan, other, "with the work area as another plan left it");
    context.run(*one_plan, context.buffers, "with the work area as another plan left it");
    context.collector.add_output(check_guard_bands({area.get()}), "with a shared work area");
  }
}

// cuFFT promises the same bits from the same parameters, on one GPU and in one version.
void test_planning(TestContext& context) {
  const auto seed = context.next_seed();
  std::vector<std::uint64_t> hashes;
  for (int made = 0; made < 2; ++made) {
    const auto plan = context.plan(context.params.transform);
    std::size_t bytes = 0;
    if (!plan || !context.succeeds(cufft_extras().get_size(plan->handle(), &bytes), "cufftGetSize")) return;
    context.collector.expect_none(
        "work_size_differs", bytes == plan->work_bytes() ? 0 : 1,
        fmt::format("planning asked for {} bytes, and cufftGetSize for {}", plan->work_bytes(), bytes));
    context.buffers.prepare(seed);
    if (!context.succeeds(context.buffers.execute(*plan), "executing")) return;
    hashes.push_back(output_hash(context));
    context.collector.add_output(context.buffers.verify(), "with a new plan");
  }
  context.collector.expect_none("bits_differ", hashes.front() == hashes.back() ? 0 : 1,
                                "two plans gave different bits");
}

// The ordinary execution of the case is the unfused result, and has the same reference. cuFFT plans some of the sizes
// that it documents as unsupported, and must then be right.
void test_callback(TestContext& context) {
  for (const auto& [callback, name] :
       {std::pair(fft::Callback::load, "load"), std::pair(fft::Callback::store, "store")}) {
    auto fused = context.params.transform;
    fused.callback = callback;
    fft::CufftPlan plan({.transform = fused});
    const auto status = plan.make();
    if (!fft::has_callbacks_at_size(fused)) {
      context.collector.observe(fmt::format("{}_callback_at_large_prime", name), status_name(status));
      if (status != CUFFT_SUCCESS) continue;
    }
    TransformBuffers arrays(fused, context.executor, context.buffers.input(), context.buffers.output());
    if (context.succeeds(status, "planning")) context.run(plan, arrays, fmt::format("with a {} callback", name));
  }
  context.run(context.buffers, "without callbacks, after plans with them");
}

}  // namespace gpuqual::contract
