gpuqual_unit_test(analysis
  SOURCES cliffs_test.cpp comparison_test.cpp edited_runs_test.cpp figures_test.cpp fleet_comparison_test.cpp
          fleet_test.cpp known_faults_test.cpp monotonic_test.cpp new_measures_test.cpp published_test.cpp
          redactor_test.cpp statistics_test.cpp survey_test.cpp terms_test.cpp verdict_test.cpp
  LIBRARIES gpuqual_report)
target_compile_definitions(test-analysis PRIVATE GPUQUAL_PROJECT="${PROJECT_SOURCE_DIR}")
