if(GPUQUAL_CUDA)
  gpuqual_test_plugin(test-injected-faults injected_faults.cpp injected_kernels.cu)
endif()
gpuqual_sanitizer_tests(${CMAKE_CURRENT_SOURCE_DIR}/cases.txt)
