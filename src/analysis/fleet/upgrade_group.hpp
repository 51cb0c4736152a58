#pragma once

#include <array>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "analysis/compare/components.hpp"
#include "analysis/fleet/gpus.hpp"
#include "analysis/libraries.hpp"

namespace gpuqual {

/// A finding that most GPUs of a group have, or that appears when their times are pooled.
struct SharedFinding {
  Finding finding;                      ///< The finding as it appears on the median GPU of those that have it.
  const Comparison* example = nullptr;  ///< The comparison of that median GPU.
  std::size_t gpus = 0;                 ///< The number of GPUs with the finding, or 0 if only pooling shows it.
};

/// A GPU with findings that most of its group do not have.
struct GpuFindings {
  const Comparison* comparison = nullptr;
  std::vector<const Finding*> findings;  ///< Empty if only the later run as a whole failed.
};

/// GPUs of one model that had the same change of driver and library versions. It points into their runs and into
/// itself, so it may be moved but not copied.
struct UpgradeGroup {
  std::vector<Comparison> gpus;
  std::vector<SharedFinding> shared;  ///< Sorted worst first.
  std::vector<GpuFindings> regressed;
  std::vector<GpuFindings> excused;  ///< GPUs with slowdowns that are excused only by the fleet's size or drift.
  std::size_t drifting_times = 0;    ///< The number of times that are excused in that way on too many GPUs.
};

/// Describes the change of software between a GPU's two runs. GPUs of one model with equal keys form a group.
struct UpgradeKey {
  std::vector<Component> changes;
  std::array<std::optional<std::uint64_t>, 2> memory_caps;
  std::vector<std::tuple<RunRole, UnexpectedLibrary::Kind, std::string>> unexpected;

  auto operator<=>(const UpgradeKey&) const = default;
};

UpgradeKey upgrade_key(const GpuPair& pair);

/// `gpus` and `groups` are the totals for the whole fleet, over which the risk of a false alarm is divided.
UpgradeGroup compare_group(const std::vector<GpuPair>& pairs, CompareOptions options, std::size_t gpus,
                           std::size_t groups);

}  // namespace gpuqual
