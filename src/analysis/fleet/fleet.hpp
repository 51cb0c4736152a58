#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/fleet/gpus.hpp"

// Finds the outliers in a fleet by comparing each GPU with its peers: the GPUs of the same model that ran the same
// cases with the same driver and library versions. All these types point into the runs.
namespace gpuqual {

/// The smallest group in which a majority can outvote one GPU.
inline constexpr std::size_t min_peers = 3;

/// The ways in which a GPU can stand out, most severe first.
enum class OutlierKind : std::uint8_t {
  wrong,       ///< The GPU fails a case that most of its peers pass.
  failed,      ///< The GPU failed, and its peers do not show whether the GPU or the software is at fault.
  incomplete,  ///< The GPU's run left out some work.
  slower,
};

struct Outlier {
  OutlierKind kind = OutlierKind::wrong;
  const CaseResult* subject = nullptr;  ///< The case, or null if the outlier is about the whole run.
  std::optional<Reason> reason;         ///< Set if the whole run failed or is incomplete.
  double ratio = 0;                     ///< For `slower`, the GPU's time divided by the median of its peers.
};

struct GpuStatus {
  const RunResult* run = nullptr;
  std::optional<double> time_ratio;  ///< The median, over the cases, of the GPU's time relative to its peers'.
  std::vector<Outlier> outliers;     ///< Sorted most severe first.
};

/// A case that fails on most GPUs of a group, which points to the driver or a library.
struct VersionFault {
  const RunResult* example = nullptr;
  const CaseResult* subject = nullptr;  ///< The case's result in `example`.
  std::size_t gpus = 0;
};

/// GPUs of one model that ran the same cases with the same driver and library versions.
struct PeerGroup {
  std::vector<GpuStatus> gpus;
  std::vector<VersionFault> faults;
  const RunResult* typical = nullptr;  ///< The run that represents the group in a report.
};

struct Fleet {
  std::vector<PeerGroup> groups;  ///< Sorted largest first.
  std::vector<MissingRun> absent;
};

/// Returns nothing unless a group has at least `min_peers` GPUs, or an expected run is missing.
std::optional<Fleet> fleet_of(const RunList& runs, std::vector<MissingRun> absent);

/// Sets each GPU's `time_ratio`, and adds an outlier for each case in which it is slower than the others. All the GPUs
/// must have the same cases in the same order.
void find_outliers(std::vector<GpuStatus>& gpus);

}  // namespace gpuqual
