gpuqual_unit_test(ramp SOURCES ramp_test.cpp LIBRARIES gpuqual_workloads gpuqual_ramp)
