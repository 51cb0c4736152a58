add_library(test-control-characters MODULE control_characters.cpp)
target_link_libraries(test-control-characters PRIVATE gpuqual_runtime)
set_target_properties(test-control-characters PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

gpuqual_unit_test(plugins SOURCES rebuild_test.cpp text_test.cpp LIBRARIES test-sandbox)
add_dependencies(test-plugins test-control-characters test-nvml)
target_compile_definitions(test-plugins PRIVATE GPUQUAL_CONTROL_CHARACTERS="$<TARGET_FILE:test-control-characters>"
                                                GPUQUAL_STAND_IN_NVML="$<TARGET_FILE_DIR:test-nvml>")
