#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "analysis/run_result.hpp"

namespace gpuqual {

/// One case in both runs. One of the two may be null.
struct CasePair {
  const CaseResult* before = nullptr;
  const CaseResult* after = nullptr;

  // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): never both are null
  [[nodiscard]] const CaseResult& either() const { return after != nullptr ? *after : *before; }
  [[nodiscard]] bool in_both() const { return before != nullptr && after != nullptr; }
  [[nodiscard]] bool both_passed() const { return in_both() && before->passed() && after->passed(); }
  [[nodiscard]] bool both_checked() const { return in_both() && before->checked() && after->checked(); }
  [[nodiscard]] bool both_timed() const { return in_both() && !before->rounds.empty() && !after->rounds.empty(); }
  /// The later run timed it, and the earlier one did not.
  [[nodiscard]] bool newly_timed() const { return both_passed() && before->rounds.empty() && !after->rounds.empty(); }
  /// It only joined a run to measure the GPU's bandwidth or FLOP rate.
  [[nodiscard]] bool added() const {
    return (before == nullptr || before->added) && (after == nullptr || after->added);
  }
  /// The later run was asked for it, and the earlier one does not have it.
  [[nodiscard]] bool is_new() const { return before == nullptr && !added(); }
  /// Its launch gaps were kept out of the earlier time, and are part of the later one in more rounds than by chance.
  [[nodiscard]] bool gained_gaps() const {
    return both_timed() && !before->has_launch_gaps() &&
           (after->has_launch_gaps() || after->events_rounds >= 2 + 2 * before->events_rounds);
  }
  [[nodiscard]] bool lost_gaps() const {
    return both_timed() && before->has_launch_gaps() && !after->has_launch_gaps();
  }
  /// Whether undocumented behaviour that both runs observed differs.
  [[nodiscard]] bool behaviour_changed() const;
  /// Whether a peak or a leak has to grow by far more than usual to be seen.
  [[nodiscard]] bool memory_sampled() const {
    return both_passed() && (before->memory_sampled() || after->memory_sampled());
  }
};

/// Two runs with their cases matched up. It points into them.
struct RunPair {
  const RunResult& before;
  const RunResult& after;
  std::vector<CasePair> pairs;
  bool narrowed;  ///< True if the cases that `after` lacks are left out.
  std::size_t left_out = 0;

  RunPair(const RunResult& earlier, const RunResult& later, bool narrow);

  template <class Predicate>
  [[nodiscard]] std::size_t count(const Predicate& holds) const {
    return static_cast<std::size_t>(std::ranges::count_if(pairs, holds));
  }

  /// Whether the GPUs are of different models, or are different slices of one model.
  [[nodiscard]] bool different_gpus() const;
  [[nodiscard]] bool different_nodes() const;
  /// Whether they have the same cases in the same order, and the same of those had the GPU to themselves.
  [[nodiscard]] bool same_order() const;
  /// Whether their rounds took turns on one GPU.
  [[nodiscard]] bool alternated() const;
  /// Whether both are one run, or copies of it.
  [[nodiscard]] bool same_run() const;
  /// Whether both runs were asked for the case. The cases that join every timed run do not count.
  [[nodiscard]] bool asked_for(const CasePair& pair) const;
  [[nodiscard]] bool have_cases_in_common() const;
};

bool same_gpu_model(const GpuInfo& a, const GpuInfo& b);

}  // namespace gpuqual
