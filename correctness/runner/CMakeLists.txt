add_library(test-misbehave MODULE misbehave.cpp)
target_link_libraries(test-misbehave PRIVATE gpuqual_runtime)
set_target_properties(test-misbehave PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# End to end, through the real programs.
gpuqual_unit_test(runner SOURCES commands_test.cpp sandbox.cpp supervisor_test.cpp LIBRARIES gpuqual_runner)
target_compile_definitions(test-runner PRIVATE GPUQUAL_PROGRAMS="$<TARGET_FILE_DIR:gpuqual>"
                                               GPUQUAL_MISBEHAVE="$<TARGET_FILE:test-misbehave>")
add_dependencies(test-runner gpuqual gpuqual-check gpuqual-bench test-misbehave)
