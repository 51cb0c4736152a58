#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/fleet/gpus.hpp"

// Many GPUs at one time, each held against its peers. All of it points into their runs.
namespace gpuqual {

/// With fewer, none can be outvoted.
inline constexpr std::size_t least_peers = 3;

/// The gravest first.
enum class Trouble : std::uint8_t {
  wrong,       ///< In a case that most of its peers pass.
  failed,      ///< And its peers cannot tell whose fault that is.
  incomplete,  ///< It left out work.
  slower,
};

struct Outlier {
  Trouble trouble = Trouble::wrong;
  const CaseResult* subject = nullptr;  ///< Null if it is about the whole run.
  std::optional<Reason> reason;         ///< What stands against the whole run, if it has failed or is incomplete.
  double ratio = 0;                     ///< Its time over the median of its peers, if it is slower.
};

struct GpuStatus {
  const RunResult* run = nullptr;
  std::optional<double> time_ratio;  ///< To the median of its peers, in its median case.
  std::vector<Outlier> outliers;     ///< The gravest first.
};

/// A case that goes wrong on most GPUs of a stack.
struct VersionFault {
  const RunResult* example = nullptr;
  const CaseResult* subject = nullptr;  ///< The case in that run.
  std::size_t gpus = 0;
};

/// GPUs of one model that ran the same cases on one stack.
struct Peers {
  std::vector<GpuStatus> gpus;
  std::vector<VersionFault> faults;
  const RunResult* typical = nullptr;  ///< It speaks for the stack.
};

struct Fleet {
  std::vector<Peers> groups;  ///< The largest first.
  std::vector<MissingRun> absent;
};

/// Empty unless some GPUs have enough peers, or a run that was expected is absent.
std::optional<Fleet> fleet_of(const RunList& runs, std::vector<MissingRun> absent);

}  // namespace gpuqual
