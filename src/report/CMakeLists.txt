add_library(gpuqual_report STATIC
  benchmark_json.cpp case_table.cpp comparison_json.cpp comparison_junit.cpp comparison_page.cpp comparison_report.cpp
  csv.cpp escape.cpp files.cpp html.cpp junit.cpp junit_suite.cpp machine_table.cpp markdown.cpp page.cpp problems.cpp
  terminal.cpp)
target_link_libraries(gpuqual_report PUBLIC gpuqual_analysis PRIVATE nlohmann_json::nlohmann_json)
