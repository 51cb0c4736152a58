#include "harness/check.hpp"

#include <algorithm>
#include <utility>

#include "harness/admission.hpp"
#include "harness/timing.hpp"
#include "harness/vendor_handle.hpp"
#include "util/numeric.hpp"
#include "util/quantity.hpp"
#include "util/stopwatch.hpp"

namespace gpuqual {
namespace {

/// A plan is executed twice, because it can be right the first time and wrong from then on.
constexpr int executions = 2;

/// This depends on the description and not on a measured time, so that every run repeats the same cases.
bool is_cheap_to_repeat(const Description& description) {
  constexpr double most_flops = 1e10;
  return description.moved_bytes <= 256 * mebibyte && description.flops <= most_flops;
}

/// Checks the peak of a case that promises to stay within `max_device_bytes`. Only a traced peak is checked, because a
/// sampled one includes other programs' memory.
void check_promised_memory(LiveCase& live, CheckResult& result) {
  const auto& description = live.description();
  const auto promise = description.traits.find("memory");
  const auto& memory = result.memory;
  if (promise == description.traits.end() || promise->second != "bounded") return;
  if (memory.method != MemoryMethod::traced || !memory.peak_bytes) return;
  auto excess = saturating_sub(*memory.peak_bytes, description.max_device_bytes);
  if (excess > 0) {
    const auto extra_handle_bytes = saturating_sub(live.measure_handle_bytes(), HoldsVendorHandle::allowance_bytes);
    excess = saturating_sub(excess, extra_handle_bytes);
  }
  result.checks.push_back({.metric = "peak_over_bound", .value = static_cast<double>(excess), .execution = executions});
}

/// Runs one case while measuring its memory. A memory probe takes the same steps as a check, and so needs the same
/// memory, but it executes once and uses no reference.
class MeteredCase {
 public:
  MeteredCase(WorkerContext& context, NewCase made, CheckResult& result, ProbeResult* probe_result)
      : context_(context),
        result_(result),
        probe_result_(probe_result),
        resources_(resources_for(made.description)),
        account_(resources_.meter, probe_result != nullptr || context.cap_bytes() ? resources_.device : nullptr),
        live_(std::move(made), resources_) {}

  void run() {
    try {
      if (const auto skip = live_.allocate()) {
        result_.status = *skip;
        return;
      }
      account_.note_allocated(live_.buffers().device_bytes());
      cycle(true);
      if (account_.needs_second_cycle()) cycle(false);
      account_.write_to(result_.memory);
      check_promised_memory(live_, result_);
      result_.status = judge(result_.checks, diagnoses_);
    } catch (const std::exception& error) {
      result_.status = error_status(error);
      if (judge(result_.checks).passed()) {
        classify_out_of_memory({.error = error, .live = live_, .resources = resources_, .account = account_}, context_,
                               result_);
      }
      account_.write_to(result_.memory);
    }
  }

 private:
  // The meter starts first, so that its own GPU memory does not count against the cap.
  CaseResources resources_for(const Description& description) {
    auto* device = context_.device_for(description);
    if (device != nullptr) meter_ = device->start_meter();
    return {.device = device, .meter = meter_.get(), .limiter = context_.impose_cap(device)};
  }

  /// Plans, executes and releases. Only the first cycle is verified and recorded.
  void cycle(bool first) {
    account_.begin_cycle();
    const Stopwatch planning;
    const auto plan = live_.plan();
    if (first) {
      result_.first_plan_ms = planning.elapsed_ms();
      result_.memory.reported_bytes = plan.reported_bytes;
    }
    for (int execution = 1; execution <= (probe_result_ == nullptr ? executions : 1); ++execution) {
      live_.prepare(execution);
      live_.launch();
      account_.note_ready(live_.buffers().device_bytes());
      if (first) check_execution(execution);
    }
    // These extra launches are not metered, so that a leak in the launch counts equally often in each cycle.
    if (first && probe_result_ == nullptr) {
      live_.unmetered([&] {
        if (right_so_far()) repeat_first_execution();
        if (right_so_far()) add(live_.find_unwritten());
      });
    }
    live_.release();
    account_.end_cycle();
  }

  void check_execution(int execution) {
    const auto digest = live_.buffers().pending_digest();
    // The buffers are inspected first, because `verify` may overwrite them.
    add(live_.inspect());
    (execution == 1 ? result_.digest : result_.second_digest) = digest();
    if (probe_result_ == nullptr) {
      add(live_.verify());
    } else if (resources_.device != nullptr && resources_.limiter == nullptr) {
      probe_result_->time_ms = rough_time_ms(live_, *resources_.device);
    }
  }

  [[nodiscard]] bool right_so_far() const { return std::ranges::all_of(result_.checks, passes); }

  /// Tests for determinism. An identical output needs no reference, and a different one passes if it is also correct.
  void repeat_first_execution() {
    if (result_.digest.empty() || !is_cheap_to_repeat(live_.description())) return;
    live_.prepare_again(1, executions + 1);
    live_.launch();
    result_.deterministic = live_.buffers().digest() == result_.digest;
    if (*result_.deterministic) return;
    add(live_.inspect());
    add(live_.verify());
  }

  void add(Verification verification) {
    take_diagnosis(verification, diagnoses_);
    result_.checks.insert(result_.checks.end(), verification.checks.begin(), verification.checks.end());
    result_.observations.merge(verification.observations);
  }

  WorkerContext& context_;
  CheckResult& result_;
  ProbeResult* probe_result_;  // null for a check
  std::unique_ptr<Meter> meter_;
  CaseResources resources_;
  MemoryAccount account_;
  LiveCase live_;
  std::vector<Diagnosis> diagnoses_;
};

void admit_and_run(WorkerContext& context, NewCase made, CheckResult& result, ProbeResult* probe_result) {
  result.id = made.description.id;
  try {
    auto* device = context.device_for(made.description);
    if (device != nullptr) observe(context.sample_gpu_state(), result.conditions);
    if (const auto skip = reason_to_skip(context, made.description)) {
      result.status = *skip;
      return;
    }
    MeteredCase(context, std::move(made), result, probe_result).run();
    // A late GPU fault must also be found after a wrong answer: a known issue may excuse a failure, but never an error.
    const bool verified = result.status.passed() || result.status.outcome == Outcome::failed;
    if (device != nullptr && verified) device->synchronize("destroying the case");
    if (device != nullptr) observe(context.sample_gpu_state(), result.conditions);
  } catch (const std::exception& error) {
    result.status = error_status(error);
  }
}

}  // namespace

CheckResult check_case(WorkerContext& context, NewCase made) {
  CheckResult result;
  admit_and_run(context, std::move(made), result, nullptr);
  return result;
}

ProbeResult probe_case(WorkerContext& context, NewCase made) {
  ProbeResult probe_result;
  // Most of the host memory is for the reference, which a probe does not use.
  made.description.host_bytes = 0;
  admit_and_run(context, std::move(made), probe_result.run, &probe_result);
  return probe_result;
}

}  // namespace gpuqual
