gpuqual_read_file(bash_script completion/gpuqual.bash)
gpuqual_read_file(zsh_script completion/gpuqual.zsh)
configure_file(completion/scripts.cpp.in scripts.cpp @ONLY)

# The command links no workload and no CUDA, so that a broken driver or a crashing case cannot stop it.
gpuqual_sources(sources . completion)
add_executable(gpuqual ${sources} ${CMAKE_CURRENT_BINARY_DIR}/scripts.cpp)
target_link_libraries(gpuqual PRIVATE gpuqual_runner gpuqual_report gpuqual_analysis CLI11::CLI11
                                      nlohmann_json::nlohmann_json)
