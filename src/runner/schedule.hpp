#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/run.hpp"
#include "runner/case_batches.hpp"

namespace gpuqual {

/// Each worker takes three descriptors, of the usual limit of 1,024.
inline constexpr int most_jobs = 128;

/// What the job may use.
struct Resources {
  int cpus = 1;
  std::uint64_t host_bytes = 0;
  std::optional<int> jobs;  ///< Workers that the user asked for, in place of one for each CPU.
  bool capped = false;      ///< Each case on the GPU is left only some of its memory.
};

/// Which cases are checked alone, and what the others claim while they run.
struct Schedule {
  Cases alone;                     ///< In the order given, but with the cases of one problem together.
  std::vector<CaseBatch> batches;  ///< Longest first, so that the workers end together.
  Reservation supply;              ///< What the errands may hold between them.
  std::string restraint;           ///< Why the workers that were asked for cannot do all that they might.

  [[nodiscard]] int workers() const { return supply.cpu_slots; }
  /// The cases of all errands.
  [[nodiscard]] Cases side_by_side() const;
};

Schedule schedule_checks(const Cases& cases, const GpuInfo& gpu, const Resources& resources);

/// Roughly how long a case takes, as a multiple of a tiny one.
double effort_of(const Description& description);

}  // namespace gpuqual
