#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/run_set/run_set.hpp"

// Follows faults, speed and memory through the CUDA releases that ran on one GPU model.
namespace gpuqual {

struct TestedRelease {
  std::string name;  ///< Such as "12.6", or "12.6.2" if the toolkit's directory or the label names the update.
  std::map<std::string, std::string> versions;  ///< The libraries under test that came from this release.
  /// The index of each run, with the names of the libraries that it took from this release.
  std::map<std::size_t, std::vector<std::string>> runs;
  /// The run that timed the most cases. A tie goes to the run that checked the most, and then to the latest.
  std::size_t main_run = 0;
};

enum class Presence : std::uint8_t {
  present,
  absent,
  fails_otherwise,  ///< Every case of the fault that ran failed in another way, which may hide it.
  unclear,          ///< Some of the fault's cases pass, but too few to rule it out.
  unsupported,
  not_run,  ///< This includes cases that ran with a library of another release.
};

/// A known issue, or the unlisted failures of one kind in one family.
struct FaultOverReleases {
  std::string library;
  const CaseResult* example = nullptr;
  std::size_t example_run = 0;
  std::size_t cases = 0;
  std::vector<Presence> in_releases;
};

/// Covers only the cases that every release measured with its own libraries. A vector is empty if there is no such
/// case.
struct FamilyOverReleases {
  std::string_view family;
  std::size_t timed_cases = 0;
  std::vector<double> time_ratios;  ///< The geometric mean of the cases' times, relative to the oldest release.
  std::size_t metered_cases = 0;
  std::vector<std::uint64_t> work_area_bytes;  ///< The sum over the cases, without their handles.
};

struct ReleaseHistory {
  std::vector<TestedRelease> releases;  ///< Oldest first. There are at least two.
  std::vector<FaultOverReleases> faults;
  std::vector<FamilyOverReleases> families;
  std::vector<Upgrade> steps;  ///< Compares the main run of each release with that of the next.
};

/// Returns a history for each GPU model whose runs differ in their CUDA releases. It points into `run_set`.
///
/// A fault is absent from a release only if, for each release that has it, a case that shows it there passes here, and
/// none of its cases was skipped here or failed for an unknown reason.
std::vector<ReleaseHistory> release_histories_of(const RunSet& run_set);

}  // namespace gpuqual
