#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

// Chooses the driver and libraries to use on each GPU model. Runs and upgrades are named by their index in a `RunSet`.
namespace gpuqual {

struct RunSet;

/// Why a stack is not recommended.
enum class Objection : std::uint8_t {
  none,
  run_failed,  ///< One of its runs failed, or most GPUs of a fleet failed with it.
  no_verdict,  ///< One of its runs has no verdict, and no later run has made up for it.
  no_gpu_case,
  only_shards,
  gpus_stand_out,  ///< A few GPUs of a fleet do not pass with it, or have become slower than their peers.
  lacks_gpus,      ///< It has run on fewer GPUs than the fleet that had the recommended stack.
  held_back,       ///< A comparison with an earlier stack advises against it.
  lacks_cases,     ///< It has not run cases that the recommended stack checked, or that failed with an earlier one.
  lacks_times,     ///< It has no time for some cases that the recommended stack timed.
  undecided,       ///< A comparison with an earlier stack has no verdict.
};

/// The software that some runs on one GPU model tested: the driver, the libraries, and any plugins and variables.
struct Stack {
  /// Its runs, without the other GPUs of a peer group, and without the incomplete runs that were repeated.
  std::vector<std::size_t> runs;
  std::size_t main_run = 0;  ///< The run that did not pass if there is one, and otherwise the one with the most cases.
  Objection objection = Objection::none;
  std::size_t count = 0;               ///< The number of cases or times that it lacks, or of GPUs that stand out.
  std::optional<std::size_t> upgrade;  ///< The comparison with an earlier stack that says the most about this one.
};

/// The latest stack without an objection is recommended.
struct Recommendation {
  std::vector<Stack> stacks;  ///< All stacks of one GPU model, in version order.
  std::optional<std::size_t> chosen;
  /// True if the chosen stack's `upgrade` has regressions that the user must be able to bear.
  bool conditional = false;
  std::optional<std::size_t> fallback;  ///< The stack for a user who cannot bear them, if there is one.

  /// Returns the chosen stack or, if there is none, the latest.
  [[nodiscard]] const Stack& main_stack() const { return stacks[chosen.value_or(stacks.size() - 1)]; }
};

/// Fills in `RunSet::recommendations`, once the history has been compared.
///
/// A comparison of neighbours cannot see a fault that both have. So each stack is also compared with the one that it
/// would replace, and with the last one that was recommended without conditions. Such a comparison is added to
/// `RunSet::upgrades` if the recommendation rests on it. So is the joined comparison of two stacks with several runs.
void recommend_stacks(RunSet& run_set);

}  // namespace gpuqual
