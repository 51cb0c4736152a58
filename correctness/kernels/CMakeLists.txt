if(GPUQUAL_CUDA)
  gpuqual_test_program(kernels SOURCES ramp_test.cpp rbf_test.cpp staged_test.cpp windows_test.cpp ../support/gpu_main.cpp
                       LIBRARIES gpuqual::kernels gpuqual_runtime CUDA::cudart_static)
  gpuqual_gpu_test(unit.kernels test-kernels)
endif()
gpuqual_sanitizer_tests(${CMAKE_CURRENT_SOURCE_DIR}/sanitizer.txt)
