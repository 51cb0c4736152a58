add_library(gpuqual_analysis STATIC
  amount.cpp case_result.cpp finding_kind.cpp id_pattern.cpp libraries.cpp redactor.cpp run_result.cpp run_verdict.cpp
  size_kind.cpp statistics.cpp tally.cpp thresholds.cpp timing_noise.cpp verdict.cpp
  compare/acceptance.cpp compare/comparison.cpp compare/comparison_verdict.cpp compare/controls.cpp compare/coverage.cpp
  compare/finding.cpp compare/memory_changes.cpp compare/multiple_comparison.cpp compare/outcome_changes.cpp
  compare/run_pair.cpp compare/slow_rounds.cpp compare/stack.cpp compare/time_change.cpp compare/times.cpp
  fit/alternatives.cpp fit/answer.cpp fit/id_edits.cpp fit/largest.cpp fit/need.cpp fit/recorded_source.cpp
  fleet/cards.cpp fleet/fleet.cpp fleet/fleet_comparison.cpp fleet/pairing.cpp fleet/stragglers.cpp
  fleet/upgrade_group.cpp
  merge/join.cpp merge/shard_check.cpp
  survey/cliffs.cpp survey/history.cpp survey/rivals.cpp survey/sizes.cpp survey/survey.cpp)
target_link_libraries(gpuqual_analysis PUBLIC gpuqual_core PRIVATE gpuqual_known_issues)
target_include_directories(gpuqual_analysis SYSTEM PRIVATE ${Boost_INCLUDE_DIR})
