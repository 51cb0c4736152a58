gpuqual_unit_test(workloads
                  SOURCES contract_test.cpp families_test.cpp fft_options_test.cpp random_cases_test.cpp round_trip_test.cpp
                          staging_test.cpp
                  LIBRARIES gpuqual_workloads gpuqual_contract gpuqual_suites)

gpuqual_unit_test(spoilt SOURCES spoilt_test.cpp ../support/gpu_main.cpp LIBRARIES gpuqual_workloads gpuqual_fft)
if(GPUQUAL_CUDA)
  gpuqual_gpu_test(unit.spoilt.gpu test-spoilt)
endif()

gpuqual_unit_test(traps SOURCES traps_test.cpp LIBRARIES ${CMAKE_DL_LIBS})
