add_library(test-misbehave MODULE misbehave.cpp)
target_link_libraries(test-misbehave PRIVATE gpuqual_runtime)
set_target_properties(test-misbehave PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# End to end, through the real programs.
add_library(test-sandbox STATIC sandbox.cpp)
target_link_libraries(test-sandbox PUBLIC gpuqual_runner)
target_compile_definitions(test-sandbox PRIVATE GPUQUAL_PROGRAMS="$<TARGET_FILE_DIR:gpuqual>"
                                                GPUQUAL_MISBEHAVE="$<TARGET_FILE:test-misbehave>")
add_dependencies(test-sandbox gpuqual gpuqual-check gpuqual-bench test-misbehave)

add_library(test-nvml MODULE stand_in_nvml.cpp)
target_link_libraries(test-nvml PRIVATE gpuqual_base)
# With its soname, a test can also load it by its path.
target_link_options(test-nvml PRIVATE LINKER:-soname,libnvidia-ml.so.1)
set_target_properties(test-nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1
                                           LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/nvml)

gpuqual_unit_test(runner SOURCES cards_test.cpp commands_test.cpp comparing_test.cpp crew_test.cpp known_test.cpp
                                 sanitizer_test.cpp schedule_test.cpp shards_test.cpp supervisor_test.cpp
                  LIBRARIES test-sandbox gpuqual_known_issues)
add_dependencies(test-runner test-nvml)
set_source_files_properties(cards_test.cpp PROPERTIES
  COMPILE_DEFINITIONS GPUQUAL_STAND_IN_NVML="${PROJECT_BINARY_DIR}/tests/nvml")
set_source_files_properties(sanitizer_test.cpp PROPERTIES
  COMPILE_DEFINITIONS GPUQUAL_SANITIZER_SCRIPT="${PROJECT_SOURCE_DIR}/correctness/check/sanitizer/run.sh")
