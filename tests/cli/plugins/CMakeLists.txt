gpuqual_test_plugin(test-control-characters control_characters.cpp)

gpuqual_unit_test(plugins SOURCES blind_plugin_test.cpp rebuild_test.cpp text_test.cpp LIBRARIES test-sandbox)
add_dependencies(test-plugins test-control-characters test-nvml)
target_compile_definitions(test-plugins PRIVATE GPUQUAL_CONTROL_CHARACTERS="$<TARGET_FILE:test-control-characters>"
                                                GPUQUAL_STAND_IN_NVML="$<TARGET_FILE_DIR:test-nvml>")
