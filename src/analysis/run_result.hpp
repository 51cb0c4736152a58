#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/case_result.hpp"
#include "analysis/verdict.hpp"
#include "results/run.hpp"

namespace gpuqual {

/// The worst conditions that any check or round of a run met.
struct RunConditions {
  std::set<std::string> throttles;
  std::set<std::string> throttles_while_timing;  ///< In the undisturbed rounds alone.
  std::size_t throttled_cases = 0;
  int other_processes = 0;
  std::uint64_t others_bytes = 0;
  std::optional<double> clock_mhz;  ///< The median of the SM clock while timing.
  /// The cases that were checked again alone, because they found no memory beside other workers.
  std::size_t crowded_out = 0;
  std::string crowded_out_id;     ///< The first of them.
  std::string crowded_out_error;  ///< What it met there.
};

/// A record reduced to what verdicts, comparisons and reports read, so that many large runs fit in memory.
struct RunResult {
  std::string directory;  ///< Its path below the directory of a fleet; empty if it was read alone.
  std::string id;         ///< As in `RunHeader`.
  std::string started;
  RunSettings settings;
  Machine machine;  ///< With the GPU of its latest start, and every library that was mapped.
  GpuInfo first_gpu;
  std::vector<std::string> hosts;   ///< The name of the host at each start.
  std::set<std::string> libraries;  ///< The names of the vendor libraries that its cases call.
  std::vector<std::string> incidents;
  bool resumed = false;
  bool changed_gpu = false;
  /// What stands against the run as a whole, whatever its cases gave: a broken GPU, or work that was left undone.
  Verdict problems;
  RunConditions conditions;
  /// The most that a timing worker held between cases, in the median round. See `ResidentMemory`.
  std::optional<std::uint64_t> process_gpu_bytes;
  std::optional<std::uint64_t> process_host_bytes;
  CaseResults cases;

  /// Empty if it did not load that library.
  [[nodiscard]] std::string version_of(std::string_view library) const;
  /// True for a record of the first release, which had fewer measures and recorded only a few variables.
  [[nodiscard]] bool is_of_first_release() const { return !machine.host.all_variables.value_or(false); }
};

/// A failure on record is `known` if it shows an issue that this release lists, whichever release wrote the record.
RunResult result_of(Run run);

}  // namespace gpuqual
