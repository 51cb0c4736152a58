gpuqual_test_plugin(test-two-files plugins/first_file.cpp plugins/second_file.cpp)
gpuqual_test_plugin(test-both-interfaces plugins/both_interfaces.cpp)

gpuqual_unit_test(harness LIBRARIES gpuqual_runtime)
add_dependencies(test-harness test-two-files test-both-interfaces)
target_compile_definitions(test-harness PRIVATE GPUQUAL_RUNTIME_FILE="$<TARGET_FILE:gpuqual_runtime>"
                                                GPUQUAL_TWO_FILES="$<TARGET_FILE:test-two-files>"
                                                GPUQUAL_BOTH_INTERFACES="$<TARGET_FILE:test-both-interfaces>")
if(GPUQUAL_CUDA)
  gpuqual_test_plugin(test-real-kernels plugins/real_kernels.cu)
  add_dependencies(test-harness test-real-kernels)
  target_compile_definitions(test-harness PRIVATE GPUQUAL_REAL_KERNELS="$<TARGET_FILE:test-real-kernels>")
endif()
gpuqual_gpu_test(unit.harness.gpu test-harness)
