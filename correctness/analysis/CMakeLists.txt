gpuqual_unit_test(analysis SOURCES figures_test.cpp verdict_test.cpp LIBRARIES gpuqual_analysis)
