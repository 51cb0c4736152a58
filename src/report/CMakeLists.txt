add_library(gpuqual_report STATIC
  benchmark_json.cpp case_table.cpp csv.cpp escape.cpp files.cpp html.cpp junit.cpp machine_table.cpp markdown.cpp
  page.cpp problems.cpp terminal.cpp)
target_link_libraries(gpuqual_report PUBLIC gpuqual_analysis PRIVATE nlohmann_json::nlohmann_json)
