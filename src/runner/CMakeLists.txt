gpuqual_sources(sources .)
add_library(gpuqual_runner STATIC ${sources})
target_link_libraries(gpuqual_runner PUBLIC gpuqual_core)
