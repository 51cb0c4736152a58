#include "correctness/injected_cufft/slowdown.hpp"

#include <cmath>
#include <memory>
#include <vector>

#include "correctness/injected_cufft/kernels.hpp"
#include "gpuqual/cuda.hpp"
#include "util/median.hpp"

namespace gpuqual::injected {
namespace {

/// Medians over so many ignore the first trial, which loads the kernels, and those in which the host was late.
constexpr int trials = 15;
/// Several times what the host needs to enqueue a trial.
constexpr std::int64_t gate_ns = 100'000;
constexpr std::int64_t work_ns = 10'000;
/// Long enough to hide the fetch of the stamp, as a real wait does.
constexpr std::int64_t trial_wait_ns = 3'000;

/// Times launches as the harness does: between two events, on a stream that is held until all are enqueued.
class TrialTimer {
 public:
  double elapsed_ns(bool slowed) {
    auto* stream = stream_.get();
    check(hold_stream(gate_ns, stream), "holding the stream");
    check(cudaEventRecord(start_.get(), stream), "starting the timer");
    if (slowed) check(stamp_time(stream), "stamping the time");
    check(hold_stream(work_ns, stream), "launching the trial work");
    if (slowed) check(linger(0, trial_wait_ns, stream), "launching the wait");
    check(cudaEventRecord(stop_.get(), stream), "stopping the timer");
    check(cudaEventSynchronize(stop_.get()), "measuring the cost of a launch");
    float elapsed_ms = 0;
    check(cudaEventElapsedTime(&elapsed_ms, start_.get(), stop_.get()), "reading the timer");
    return elapsed_ms * 1e6;
  }

 private:
  using OwnedStream = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;
  using OwnedEvent = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

  static OwnedStream make_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreate(&stream), "creating a stream");
    return {stream, cudaStreamDestroy};
  }
  static OwnedEvent make_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "creating an event");
    return {event, cudaEventDestroy};
  }

  OwnedStream stream_ = make_stream();
  OwnedEvent start_ = make_event();
  OwnedEvent stop_ = make_event();
};

struct Overheads {
  double launches_ns = 0;  ///< What the two kernels add, beyond the wait that was asked for.
  double gaps_ns = 0;      ///< By how much the time since the stamp exceeds that of the bare work between events.
};

Overheads measure_overheads() {
  TrialTimer timer;
  std::vector<double> launches_ns;
  std::vector<double> gaps_ns;
  for (int trial = 0; trial < trials; ++trial) {
    const double bare_ns = timer.elapsed_ns(false);
    launches_ns.push_back(timer.elapsed_ns(true) - bare_ns - trial_wait_ns);
    std::int64_t stamped_ns = 0;
    check(read_stamped_ns(stamped_ns), "reading the stamp");
    gaps_ns.push_back(static_cast<double>(stamped_ns) - bare_ns);
  }
  return {.launches_ns = median(launches_ns).value_or(0), .gaps_ns = median(gaps_ns).value_or(0)};
}

}  // namespace

Slowdown::Slowdown(double share) : share_(static_cast<float>(share)) {
  static const Overheads overheads = measure_overheads();
  // The wait is share * (stamped - gaps) - launches.
  offset_ns_ = -std::llround(share * overheads.gaps_ns + overheads.launches_ns);
}

void Slowdown::begin(cudaStream_t stream) { check(stamp_time(stream), "stamping the time"); }

void Slowdown::end(cudaStream_t stream) const { check(linger(share_, offset_ns_, stream), "launching the wait"); }

}  // namespace gpuqual::injected
