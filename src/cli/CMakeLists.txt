# The command links no workload and no CUDA, so that a broken driver or a crashing case cannot stop it.
gpuqual_sources(sources .)
add_executable(gpuqual ${sources})
target_link_libraries(gpuqual PRIVATE gpuqual_runner gpuqual_report gpuqual_analysis CLI11::CLI11)
