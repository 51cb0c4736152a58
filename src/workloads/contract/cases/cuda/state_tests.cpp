#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <vector>

#include "gpu/cuda/cufft_extras.hpp"
#include "workloads/contract/cases/cuda/contract_tests.hpp"
#include "workloads/fft/cases/support.hpp"

namespace gpuqual::contract {
namespace {

/// What a cache with too short a key could take for this transform.
std::vector<fft::Transform> neighbours_of(const fft::Transform& transform) {
  auto shorter = transform;
  shorter.shape.back() = std::max<std::uint64_t>(1, shorter.shape.back() - 1);
  auto turned = transform;
  std::ranges::reverse(turned.shape);
  auto fewer = transform;
  fewer.batch = transform.batch == 1 ? 2 : transform.batch - 1;
  return {shorter, longer(transform), transform.shape.size() > 1 ? turned : fewer};
}

std::uint64_t output_hash(Bench& bench) {
  const auto& output = bench.specimen.output();
  wait_for_card();
  return bench.site.space().hash({output.as<std::byte>(), output.size_bytes()})();
}

}  // namespace

void try_neighbours(Bench& bench) {
  const auto own = bench.plan(bench.order.transform);
  if (!own) return;
  {
    std::deque<Specimen> specimens;
    std::vector<std::unique_ptr<fft::CufftPlan>> plans;
    for (const auto& transform : neighbours_of(bench.order.transform)) {
      specimens.emplace_back(transform, bench.site);
      if (!plans.emplace_back(bench.plan(transform))) return;
    }
    for (std::size_t index = 0; index < plans.size(); ++index) {
      bench.run(*plans[index], specimens[index], "for a neighbouring shape");
    }
  }
  bench.run(*own, bench.specimen, "after plans of neighbouring shapes had come and gone");
}

void try_repeat(Bench& bench) {
  constexpr int executions = 6;
  const auto plan = bench.plan(bench.order.transform);
  if (!plan) return;
  // A plan is bound neither to its arrays nor to their placement.
  auto replaced = bench.order.transform;
  replaced.inplace = replaced.inplace != (replaced.kind == fft::Kind::c2c);
  Specimen elsewhere(replaced, bench.site);
  for (int execution = 1; execution <= executions; ++execution) {
    bench.run(*plan, execution % 3 == 0 ? elsewhere : bench.specimen, fmt::format("in use {} of one plan", execution));
  }
}

void try_shared_work(Bench& bench) {
  Specimen other(longer(bench.order.transform), bench.site);
  const auto one_plan = bench.plan(bench.order.transform, {.caller_work = true});
  const auto other_plan = bench.plan(other.transform(), {.caller_work = true});
  if (!one_plan || !other_plan) return;
  const auto bytes = std::max({one_plan->work_bytes(), other_plan->work_bytes(), std::size_t{1}});
  // Each area is a new one, as when a framework lends one for each call.
  const auto new_area = [&] { return guarded(bench.site, "work area", Role::scratch, bytes); };
  for (const auto& area : {new_area(), new_area()}) {
    for (const auto* plan : {one_plan.get(), other_plan.get()}) {
      if (!bench.succeeds(plan->set_work_area(area->address()), "setting the work area")) return;
    }
    bench.run(*one_plan, bench.specimen, "with a poisoned work area");
    bench.run(*other_plan, other, "with the work area as another plan left it");
    bench.run(*one_plan, bench.specimen, "with the work area as another plan left it");
    bench.minutes.add_output(judge_guards({area.get()}), "with a shared work area");
  }
}

// cuFFT promises the same bits from the same parameters, on one card and in one version.
void try_planning(Bench& bench) {
  const auto seed = bench.next_seed();
  std::vector<std::uint64_t> hashes;
  for (int made = 0; made < 2; ++made) {
    const auto plan = bench.plan(bench.order.transform);
    std::size_t bytes = 0;
    if (!plan || !bench.succeeds(cufft_extras().get_size(plan->handle(), &bytes), "cufftGetSize")) return;
    bench.minutes.expect_none(
        "work_size_differs", bytes == plan->work_bytes() ? 0 : 1,
        fmt::format("planning asked for {} bytes, and cufftGetSize for {}", plan->work_bytes(), bytes));
    bench.specimen.prepare(seed);
    if (!bench.succeeds(bench.specimen.execute(*plan), "executing")) return;
    hashes.push_back(output_hash(bench));
    bench.minutes.add_output(bench.specimen.verify(), "with a new plan");
  }
  bench.minutes.expect_none("bits_differ", hashes.front() == hashes.back() ? 0 : 1, "two plans gave different bits");
}

// The ordinary execution of the case is the unfused result, and has the same reference. cuFFT plans some of the sizes
// that it documents as unsupported, and must then be right.
void try_callback(Bench& bench) {
  for (const auto& [callback, name] :
       {std::pair(fft::Callback::load, "load"), std::pair(fft::Callback::store, "store")}) {
    auto fused = bench.order.transform;
    fused.callback = callback;
    fft::CufftPlan plan({.transform = fused});
    const auto status = plan.make();
    if (!fft::has_callbacks_at_size(fused)) {
      bench.minutes.observe(fmt::format("{}_callback_at_large_prime", name), status_name(status));
      if (status != CUFFT_SUCCESS) continue;
    }
    Specimen arrays(fused, bench.site, bench.specimen.input(), bench.specimen.output());
    if (bench.succeeds(status, "planning")) bench.run(plan, arrays, fmt::format("with a {} callback", name));
  }
  bench.run(bench.specimen, "without callbacks, after plans with them");
}

}  // namespace gpuqual::contract
