#include "correctness/injected_cufft/slowdown.hpp"

#include <cmath>
#include <vector>

#include "correctness/injected_cufft/kernels.hpp"
#include "gpu/cuda/runtime.hpp"
#include "util/numeric.hpp"

namespace gpuqual::injected {
namespace {

/// A median of this many samples ignores the first, which loads the kernels, and those in which the host was late.
constexpr int samples = 15;
/// The stream is held for several times as long as the host needs to enqueue a sample.
constexpr std::int64_t gate_ns = 100'000;
constexpr std::int64_t work_ns = 10'000;
/// This wait is long enough to hide the fetch of the stamp, as a real wait does.
constexpr std::int64_t sample_wait_ns = 3'000;

/// Times launches as the harness does: between two events, on a stream that is held until all are enqueued.
class SampleTimer {
 public:
  double elapsed_ns(bool slowed) {
    auto* stream = stream_.get();
    check(hold_stream(gate_ns, stream), "holding the stream");
    check(cudaEventRecord(start_.get(), stream), "starting the timer");
    if (slowed) check(stamp_time(stream), "stamping the time");
    check(hold_stream(work_ns, stream), "launching the sample work");
    if (slowed) check(linger(0, sample_wait_ns, stream), "launching the wait");
    check(cudaEventRecord(stop_.get(), stream), "stopping the timer");
    check(cudaEventSynchronize(stop_.get()), "measuring the cost of a launch");
    float elapsed_ms = 0;
    check(cudaEventElapsedTime(&elapsed_ms, start_.get(), stop_.get()), "reading the timer");
    return elapsed_ms * 1e6;
  }

 private:
  Owned<CUstream_st> stream_ = make_stream(cudaStreamDefault);
  Owned<CUevent_st> start_ = make_event(cudaEventDefault);
  Owned<CUevent_st> stop_ = make_event(cudaEventDefault);
};

struct Overheads {
  double launches_ns = 0;  ///< The time that the two kernels add, beyond the wait that was asked for.
  double gaps_ns = 0;      ///< By how much the time since the stamp exceeds that of the bare work between events.
};

Overheads measure_overheads() {
  SampleTimer timer;
  std::vector<double> launches_ns;
  std::vector<double> gaps_ns;
  for (int sample = 0; sample < samples; ++sample) {
    const double bare_ns = timer.elapsed_ns(false);
    launches_ns.push_back(timer.elapsed_ns(true) - bare_ns - sample_wait_ns);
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
