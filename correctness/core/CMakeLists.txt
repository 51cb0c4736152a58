gpuqual_unit_test(core SOURCES host_test.cpp record_test.cpp selection_test.cpp LIBRARIES gpuqual_core)
