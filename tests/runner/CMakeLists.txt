gpuqual_test_plugin(test-misbehave misbehave.cpp)

# Tests link this library to run the real programs in a temporary directory.
add_library(test-sandbox STATIC sandbox.cpp)
target_link_libraries(test-sandbox PUBLIC gpuqual_runner)
target_compile_options(test-sandbox PRIVATE -O0)
target_compile_definitions(test-sandbox PRIVATE GPUQUAL_PROGRAMS="$<TARGET_FILE_DIR:gpuqual>"
                                                GPUQUAL_MISBEHAVE="$<TARGET_FILE:test-misbehave>")
add_dependencies(test-sandbox gpuqual gpuqual-check gpuqual-bench test-misbehave)

add_library(test-nvml MODULE stand_in_nvml.cpp)
target_link_libraries(test-nvml PRIVATE gpuqual_base)
# With its soname, a test can also load it by its path.
target_link_options(test-nvml PRIVATE LINKER:-soname,libnvidia-ml.so.1)
set_target_properties(test-nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1
                                           LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/nvml)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
gpuqual_unit_test(runner SOURCES ${sources} LIBRARIES test-sandbox)
add_dependencies(test-runner test-nvml)
target_compile_definitions(test-runner PRIVATE GPUQUAL_STAND_IN_NVML="${PROJECT_BINARY_DIR}/tests/nvml"
                           GPUQUAL_SANITIZER_SCRIPT="${PROJECT_SOURCE_DIR}/correctness/sanitizer/run.sh")
