#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "analysis/ranges.hpp"
#include "analysis/run_result.hpp"

namespace gpuqual {

/// The results of one case in two runs. One pointer is null if only one run has the case.
struct CasePair {
  const CaseResult* before = nullptr;
  const CaseResult* after = nullptr;

  // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): never both are null
  [[nodiscard]] const CaseResult& either() const { return after != nullptr ? *after : *before; }
  [[nodiscard]] bool in_both() const { return before != nullptr && after != nullptr; }
  [[nodiscard]] bool both_passed() const { return in_both() && before->passed() && after->passed(); }
  [[nodiscard]] bool both_checked() const { return in_both() && before->checked() && after->checked(); }
  [[nodiscard]] bool both_timed() const { return in_both() && !before->rounds.empty() && !after->rounds.empty(); }
  /// True if either run screened the case and did not go on to time it.
  [[nodiscard]] bool only_screened() const {
    return both_passed() && (before->only_screened() || after->only_screened());
  }
  /// True if the later run timed the case and the earlier run neither timed nor screened it.
  [[nodiscard]] bool newly_timed() const {
    return both_passed() && before->rounds.empty() && !before->only_screened() && !after->rounds.empty();
  }
  /// True if the case was not requested, but added to measure the GPU's bandwidth or FLOP rate.
  [[nodiscard]] bool added() const {
    return (before == nullptr || before->added) && (after == nullptr || after->added);
  }
  /// True if the case was requested in the later run and is absent from the earlier one.
  [[nodiscard]] bool is_new() const { return before == nullptr && !added(); }
  /// True if the earlier time excludes launch gaps, and the later one includes them in more rounds than chance
  /// explains.
  [[nodiscard]] bool gained_gaps() const {
    return both_timed() && !before->has_launch_gaps() &&
           (after->has_launch_gaps() || after->events_rounds >= 2 + 2 * before->events_rounds);
  }
  [[nodiscard]] bool lost_gaps() const {
    return both_timed() && before->has_launch_gaps() && !after->has_launch_gaps();
  }
  /// True if an undocumented behaviour that both runs observed differs.
  [[nodiscard]] bool behaviour_changed() const;
  /// True if either run sampled memory instead of tracing it, so that only large changes can be detected.
  [[nodiscard]] bool memory_sampled() const {
    return both_passed() && (before->memory_sampled() || after->memory_sampled());
  }
};

/// Two runs with their cases matched by id. It points into both.
struct RunPair {
  const RunResult& before;
  const RunResult& after;
  std::vector<CasePair> pairs;
  bool narrowed;  ///< True if the cases that `after` lacks are left out.
  std::size_t left_out;

  RunPair(const RunResult& earlier, const RunResult& later, bool narrow);

  template <class Predicate>
  [[nodiscard]] std::size_t count(const Predicate& holds) const {
    return count_where(pairs, holds);
  }

  /// True if the GPUs are different models, or different MIG slices of one model.
  [[nodiscard]] bool different_gpus() const;
  [[nodiscard]] bool different_nodes() const;
  /// True if both runs have the same cases in the same order, and checked the same ones without other workers.
  [[nodiscard]] bool same_order() const;
  /// True if the two runs alternated their rounds on one GPU, as `gpuqual ab` does.
  [[nodiscard]] bool alternated() const;
  [[nodiscard]] bool has_survey() const { return before.settings.is_survey() || after.settings.is_survey(); }
  /// True if both are the same run, or copies of it.
  [[nodiscard]] bool same_run() const;
  /// True if the case was requested in both runs. Cases that are added to every timed run do not count.
  [[nodiscard]] bool asked_for(const CasePair& pair) const;
  [[nodiscard]] bool have_cases_in_common() const;
};

bool same_gpu_model(const GpuInfo& a, const GpuInfo& b);

bool on_different_nodes(const RunResult& before, const RunResult& after);

}  // namespace gpuqual
