gpuqual_unit_test(analysis SOURCES comparison_test.cpp figures_test.cpp statistics_test.cpp terms_test.cpp
                                   verdict_test.cpp
                  LIBRARIES gpuqual_analysis)
