add_subdirectory(contract)
add_subdirectory(dense)
add_subdirectory(fft)
add_subdirectory(machine)
add_subdirectory(ramp)
add_subdirectory(rbf)
add_subdirectory(windows)

add_library(gpuqual_workloads STATIC built_in.cpp)
target_link_libraries(gpuqual_workloads PUBLIC gpuqual_runtime
                      PRIVATE gpuqual_contract gpuqual_dense gpuqual_fft gpuqual_machine gpuqual_ramp gpuqual_rbf
                              gpuqual_windows)
