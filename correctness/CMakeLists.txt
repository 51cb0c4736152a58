add_executable(gpuqual-check main.cpp test_adapter.cpp)
target_link_libraries(gpuqual-check PRIVATE gpuqual_worker GTest::gtest)
if(NOT GPUQUAL_TESTS)
  return()
endif()

include(suites.cmake)
add_subdirectory(injected_cufft)
add_subdirectory(sanitizer)

gpuqual_unit_test(spoilt SOURCES corrupted_output_test.cpp LIBRARIES gpuqual_workloads)
if(GPUQUAL_CUDA)
  gpuqual_gpu_test(unit.spoilt.gpu test-spoilt)
endif()
