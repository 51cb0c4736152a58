gpuqual_unit_test(analysis
  SOURCES cliffs_test.cpp comparison_test.cpp figures_test.cpp fleet_comparison_test.cpp fleet_test.cpp
          published_test.cpp redactor_test.cpp statistics_test.cpp survey_test.cpp terms_test.cpp verdict_test.cpp
  LIBRARIES gpuqual_analysis)
set_source_files_properties(cliffs_test.cpp published_test.cpp PROPERTIES
  COMPILE_DEFINITIONS GPUQUAL_PROJECT="${PROJECT_SOURCE_DIR}")
