gpuqual_unit_test(report SOURCES comparison_test.cpp output_test.cpp plot_test.cpp report_test.cpp
                  LIBRARIES gpuqual_report nlohmann_json::nlohmann_json)
