gpuqual_unit_test(gpu-layer SOURCES layer_test.cpp LIBRARIES gpuqual_runtime)
