# It links no workload and no CUDA, so that it survives whatever befalls its workers.
add_executable(gpuqual doctor.cpp list.cpp main.cpp run.cpp)
target_link_libraries(gpuqual PRIVATE gpuqual_runner gpuqual_report gpuqual_analysis CLI11::CLI11)
