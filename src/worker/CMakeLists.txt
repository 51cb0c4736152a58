gpuqual_sources(sources .)
add_library(gpuqual_worker STATIC ${sources})
target_link_libraries(gpuqual_worker PUBLIC gpuqual_runtime PRIVATE gpuqual_workloads CLI11::CLI11)
