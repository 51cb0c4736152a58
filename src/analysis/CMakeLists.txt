add_library(gpuqual_analysis STATIC
  amount.cpp completeness.cpp figures.cpp id_pattern.cpp known_cases.cpp labels.cpp notes.cpp precision.cpp
  redactor.cpp statistics.cpp summary.cpp tally.cpp thresholds.cpp verdict.cpp
  compare/acceptance.cpp compare/changes.cpp compare/comparison.cpp compare/controls.cpp compare/finding.cpp
  compare/grouping.cpp compare/remarks.cpp compare/ruling.cpp compare/sides.cpp compare/stack.cpp
  compare/time_change.cpp compare/times.cpp compare/trial.cpp
  fit/alternatives.cpp fit/answer.cpp fit/id_edits.cpp fit/largest.cpp fit/need.cpp fit/recorded_source.cpp
  fleet/cards.cpp fleet/cohort.cpp fleet/fleet.cpp fleet/fleet_comparison.cpp fleet/pairing.cpp fleet/stragglers.cpp
  merge/join.cpp merge/shard_check.cpp
  survey/cliffs.cpp survey/history.cpp survey/rivals.cpp survey/sizes.cpp survey/survey.cpp survey/surveyed_run.cpp)
target_link_libraries(gpuqual_analysis PUBLIC gpuqual_core)
target_include_directories(gpuqual_analysis SYSTEM PRIVATE ${Boost_INCLUDE_DIR})
