#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpuqual/verification.hpp"

namespace gpuqual {

enum class Outcome : std::uint8_t { passed, failed, error, skipped, known };

/// Why a case was skipped, or what kind of error it met.
enum class Cause : std::uint8_t { none, no_gpu, too_large, busy, unsupported, call, crash, timeout };

/// Whether the answer was held against its reference, and found right or wrong.
inline bool is_judged(Outcome outcome) { return outcome != Outcome::error && outcome != Outcome::skipped; }

std::string_view name_of(Outcome outcome);
std::string_view name_of(Cause cause);

struct Status {
  Outcome outcome = Outcome::error;  // so that nothing passes by omission
  Cause cause = Cause::none;
  std::string reason;

  [[nodiscard]] bool passed() const { return outcome == Outcome::passed; }
  [[nodiscard]] bool bad() const { return outcome == Outcome::failed || outcome == Outcome::error; }
  /// Bad, or excused as known.
  [[nodiscard]] bool went_wrong() const { return bad() || outcome == Outcome::known; }
};

/// The observation in which a verification may say what a miss looks like, as a clause such as "batch member 3 was not
/// written".
inline constexpr const char* diagnosis_key = "diagnosis";

/// Observations whose names start with this are behaviour that nothing promises. A comparison reports their changes.
inline constexpr std::string_view behaviour_prefix = "behaviour.";

/// The observation of a case that was checked alone since it found no memory beside other workers: what it met there.
inline constexpr const char* crowded_out_key = "beside_other_workers";

/// The observation of how FFTW planned a case: "measure", or "estimate" if it ran out of time.
inline constexpr const char* fftw_planner_key = "fftw_planner";

struct Diagnosis {
  int execution = 0;
  std::string clause;
};

void add_diagnosis(Verification& verification, const std::string& clause);
/// If a check missed, moves the diagnosis out of `verification`.
void take_diagnosis(Verification& verification, std::vector<Diagnosis>& diagnoses);

/// Passed, or failed with a reason that gives the diagnoses and names the checks that missed their limits. No checks
/// means no misses, so the caller must see to it that there are some.
Status judge(const std::vector<Check>& checks, const std::vector<Diagnosis>& diagnoses = {});
/// The status of a case that threw `error`.
Status error_status(const std::exception& error);
/// Orders checks by how near they are to their tolerance. It is over 1 for a check that failed.
double share_of_limit(const Check& check);

/// The check that is nearest its limit or furthest past it; null if there is none.
const Check* nearest_to_limit(const std::vector<Check>& checks);

/// Sorts the checks by their metrics, and keeps of each metric the one that is nearest its tolerance.
void keep_nearest(std::vector<Check>& checks);

enum class MemoryMethod : std::uint8_t {
  none,     ///< Device memory was not measured.
  traced,   ///< CUPTI reported every allocation.
  sampled,  ///< The GPU's free memory was polled, which can miss a short peak.
};

enum class TimingMethod : std::uint8_t {
  none,
  host,    ///< By the host's clock, for a case that runs on the CPU.
  gated,   ///< By CUDA events, with the stream held until the whole launch is enqueued.
  events,  ///< By CUDA events alone, so the time includes the gaps between kernel launches.
};

std::string_view name_of(MemoryMethod method);
std::string_view name_of(TimingMethod method);

/// Device memory. What was not measured is empty.
struct MemoryUse {
  MemoryMethod method = MemoryMethod::none;
  std::optional<std::uint64_t> data_bytes;      ///< The case's own buffers.
  std::optional<std::uint64_t> reported_bytes;  ///< The work area that the library says it needs.
  std::optional<std::uint64_t> held_bytes;      ///< While the case stands ready, data included.
  std::optional<std::uint64_t> peak_bytes;      ///< The most from set-up to release, data included.
  std::optional<std::uint64_t> leaked_bytes;    ///< What each cycle of planning and release leaves behind.
  std::optional<std::uint64_t> process_bytes;   ///< What a library allocated once for the process, during this case.
  /// The peak with loaded code and the driver's rounding. Measured only under `--memory` and by `fit`.
  std::optional<std::uint64_t> footprint_bytes;
  std::optional<std::uint64_t> wanted_bytes;  ///< What it would have held, had the GPU not refused an allocation.
};

/// Memory as the driver and the operating system account for it, whichever call took it. This includes what no traced
/// allocation shows, such as loaded code. What was not measured is empty.
struct ResidentMemory {
  /// The GPU memory that releasing the case's plan gave back. The case's buffers are not part of it.
  std::optional<std::uint64_t> plan_gpu_bytes;
  /// The host memory that releasing the case's plan gave back.
  std::optional<std::uint64_t> plan_host_bytes;
  /// The GPU memory that the process still held after the case: its context, loaded code and the libraries' pools.
  std::optional<std::uint64_t> process_gpu_bytes;
  /// The host memory that the process still held after the case.
  std::optional<std::uint64_t> process_host_bytes;
};

/// The state of the GPU around a case.
struct Conditions {
  int other_processes = 0;             ///< Other jobs that have a CUDA context, even if idle.
  std::uint64_t others_bytes = 0;      ///< Memory that other programs hold.
  std::vector<std::string> throttles;  ///< Why the clocks were held down.
  std::optional<int> sm_clock_mhz;
  std::optional<int> temperature_c;
  /// Other processes that run kernels, and so disturb timings. The record keeps only whether a round was disturbed.
  int computing_processes = 0;
};

/// What a worker reports of one case, for a check and for a timing round alike.
struct WorkerResult {
  std::string id;
  Status status;
  std::vector<Check> checks;
  Conditions conditions;
  /// True if every launch on the same input gave the same bits. Empty if no input was launched twice.
  std::optional<bool> deterministic;
  std::string repeat;       ///< The command that runs it again, if it went wrong.
  std::string known_issue;  ///< In words: the one that it shows, or, if it passed, that it was listed for.
};

struct CheckResult : WorkerResult {
  Observations observations;
  MemoryUse memory;
  std::optional<double> first_plan_ms;  ///< Includes compiling whatever the kernel cache lacked.
  std::string digest;                   ///< Of the output of the first execution.
  std::optional<bool> out_of_memory;    ///< It gave no wrong answer, and was refused a plausible amount of memory.
  std::optional<bool> parallel;         ///< Other workers were checking at the same time.
  std::optional<bool> intermittent;     ///< Whether, having gone wrong beside them, it then came out right alone.
};

/// What came of running a case to learn its need of memory. Its answer was not held against a reference.
struct ProbeResult {
  CheckResult run;
  std::optional<double> time_ms;  ///< Of a few launches, and only without a cap.
};

struct TimingResult : WorkerResult {
  int round = 0;  ///< From 1.
  TimingMethod method = TimingMethod::none;
  std::vector<double> samples_ms;
  /// The mean of the samples, where a reader has kept only their median. It is not stored in the record.
  std::optional<double> mean_ms;
  /// The median time that the host spent in the calls of one launch. Empty for a case that runs on the CPU.
  std::optional<double> call_ms;
  ResidentMemory resident;
  std::optional<double> plan_ms;
  std::optional<double> upload_ms;
  std::optional<double> download_ms;
  bool disturbed = false;  ///< Another compute job was on the GPU.
};

}  // namespace gpuqual
