#include "harness/check.hpp"

#include <algorithm>
#include <utility>

#include "harness/admission.hpp"
#include "harness/out_of_memory.hpp"
#include "harness/timing.hpp"
#include "util/quantity.hpp"
#include "util/stopwatch.hpp"

namespace gpuqual {
namespace {

/// A plan can be right once and wrong from then on.
constexpr int executions = 2;

/// It goes by the description and not by the clock, so that every run launches the same cases again.
bool is_cheap_to_repeat(const Description& description) {
  constexpr double most_flops = 1e10;
  return description.moved_bytes <= 256 * mebibyte && description.flops <= most_flops;
}

/// For a case that promises to stay within its upper bound. A sampled peak would count other programs' memory.
void check_promised_memory(const Description& description, CheckResult& result) {
  const auto promise = description.traits.find("memory");
  const auto& memory = result.memory;
  if (promise == description.traits.end() || promise->second != "bounded") return;
  if (memory.method != MemoryMethod::traced || !memory.peak_bytes) return;
  const auto excess = *memory.peak_bytes - std::min(*memory.peak_bytes, description.max_device_bytes);
  result.checks.push_back({.metric = "peak_over_bound", .value = static_cast<double>(excess), .execution = executions});
}

/// One case under the meter. A rehearsal takes the same steps as a check, and so needs the same memory, but it
/// executes once and consults no reference.
class MeteredCase {
 public:
  MeteredCase(WorkerContext& context, NewCase made, CheckResult& result, ProbeResult* probe_result)
      : context_(context),
        result_(result),
        probe_result_(probe_result),
        setting_(setting_for(made.description)),
        account_(setting_.meter, probe_result != nullptr || context.cap_bytes() ? setting_.device : nullptr),
        live_(std::move(made), setting_) {}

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
      check_promised_memory(live_.description(), result_);
      result_.status = judge(result_.checks, diagnoses_);
    } catch (const std::exception& error) {
      result_.status = error_status(error);
      if (judge(result_.checks).passed()) {
        classify_out_of_memory({.error = error, .live = live_, .setting = setting_, .account = account_}, context_,
                               result_);
      }
      account_.write_to(result_.memory);
    }
  }

 private:
  // The meter starts first, so that whatever it takes of the GPU lies outside the cap.
  Setting setting_for(const Description& description) {
    auto* device = context_.device_for(description);
    if (device != nullptr) meter_ = device->start_meter();
    return {.device = device, .meter = meter_.get(), .limiter = context_.impose_cap(device)};
  }

  /// Plans, executes and releases. Only the first cycle is judged and recorded.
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
      if (first) examine(execution);
    }
    // Unmetered, so that what a launch leaks counts equally often in each cycle.
    if (first && probe_result_ == nullptr) {
      live_.unmetered([&] {
        if (right_so_far()) repeat_first_execution();
        if (right_so_far()) add(live_.find_unwritten());
      });
    }
    live_.release();
    account_.end_cycle();
  }

  void examine(int execution) {
    const auto digest = execution == 1 ? live_.buffers().pending_digest() : nullptr;
    // First, since verifying may use the buffers as it likes.
    add(live_.inspect());
    if (digest) result_.digest = digest();
    if (probe_result_ == nullptr) {
      add(live_.verify());
    } else if (setting_.device != nullptr && setting_.limiter == nullptr) {
      probe_result_->time_ms = rough_time_ms(live_, *setting_.device);
    }
  }

  [[nodiscard]] bool right_so_far() const { return std::ranges::all_of(result_.checks, passes); }

  /// An output with the same bits needs no reference. One with other bits passes if it is right too.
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
  Setting setting_;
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
    // After a failure too, which may yet be excused as known, as an error must not be.
    const bool judged = result.status.passed() || result.status.outcome == Outcome::failed;
    if (device != nullptr && judged) device->synchronize("destroying the case");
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
  // Most of that is for the reference.
  made.description.host_bytes = 0;
  admit_and_run(context, std::move(made), probe_result.run, &probe_result);
  return probe_result;
}

}  // namespace gpuqual
