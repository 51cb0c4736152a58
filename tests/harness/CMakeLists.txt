gpuqual_unit_test(harness LIBRARIES gpuqual_runtime)
target_compile_definitions(test-harness PRIVATE GPUQUAL_RUNTIME_FILE="$<TARGET_FILE:gpuqual_runtime>")
gpuqual_gpu_test(unit.harness.gpu test-harness)
