gpuqual_unit_test(workloads SOURCES families_test.cpp random_cases_test.cpp round_trip_test.cpp
                  LIBRARIES gpuqual_workloads gpuqual_suites)
