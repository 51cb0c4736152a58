#pragma once

#include <array>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "analysis/compare/components.hpp"
#include "analysis/fleet/pairing.hpp"
#include "analysis/libraries.hpp"

namespace gpuqual {

/// What most GPUs of a group show, or all of them together.
struct SharedFinding {
  Finding finding;                      ///< As on the middle one of the GPUs that show it.
  const Comparison* example = nullptr;  ///< That GPU.
  std::size_t gpus = 0;                 ///< 0 if it only shows in all of them together.
};

/// A GPU with findings that most of its group do not have.
struct OddGpu {
  const Comparison* comparison = nullptr;
  std::vector<const Finding*> findings;  ///< Empty if it is the later run as a whole that failed.
};

/// GPUs of one model that went through the same change of stack. It points into their runs and into itself, so it can
/// be moved and not copied.
struct UpgradeGroup {
  std::vector<Comparison> gpus;
  std::vector<SharedFinding> shared;  ///< Worst first.
  std::vector<OddGpu> odd;
  std::vector<OddGpu> excused;     ///< With the slow-downs that only the number of GPUs or their drift excuses.
  std::size_t drifting_times = 0;  ///< The times that need this excuse on too many GPUs.
};

/// All that the verdict of a GPU says of its change of software. GPUs of one model form a group if they agree in it.
struct UpgradeKey {
  std::vector<Component> changes;
  std::array<std::optional<std::uint64_t>, 2> memory_caps;
  std::vector<std::tuple<RunRole, StrayLibrary::Kind, std::string>> strays;

  auto operator<=>(const UpgradeKey&) const = default;
};

UpgradeKey upgrade_key(const GpuPair& pair);

/// `gpus` and `groups` count those of the whole fleet, which share the risk of a false alarm.
UpgradeGroup compare_group(const std::vector<GpuPair>& pairs, CompareOptions options, std::size_t gpus,
                           std::size_t groups);

}  // namespace gpuqual
