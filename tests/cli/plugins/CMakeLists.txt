gpuqual_test_plugin(test-control-characters control_characters.cpp)
gpuqual_test_plugin(test-sum-old two_builds.cpp)
target_compile_definitions(test-sum-old PRIVATE GPUQUAL_LARGEST=30 GPUQUAL_WRONG_FROM=100)
gpuqual_test_plugin(test-sum-new two_builds.cpp)
target_compile_definitions(test-sum-new PRIVATE GPUQUAL_LARGEST=50 GPUQUAL_WRONG_FROM=100)
gpuqual_test_plugin(test-sum-wrong two_builds.cpp)
target_compile_definitions(test-sum-wrong PRIVATE GPUQUAL_LARGEST=50 GPUQUAL_WRONG_FROM=3)
gpuqual_add_plugin(test-own-function own_function.cpp)
# This plugin also links a library, for which any stand-in will do.
add_library(test-wrapper MODULE own_function.cpp)
target_link_libraries(test-wrapper PRIVATE gpuqual::plugin stand-in-nvrtc-8)
target_link_options(test-wrapper PRIVATE LINKER:--no-as-needed)
set_target_properties(test-wrapper PROPERTIES BUILD_RPATH $ORIGIN)
set_target_properties(test-own-function test-wrapper PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

gpuqual_unit_test(plugins SOURCES ab_test.cpp blind_plugin_test.cpp rebuild_test.cpp text_test.cpp LIBRARIES test-sandbox)
add_dependencies(test-plugins test-control-characters test-nvml test-sum-old test-sum-new test-sum-wrong
                 test-own-function test-wrapper)
target_compile_definitions(test-plugins PRIVATE GPUQUAL_CONTROL_CHARACTERS="$<TARGET_FILE:test-control-characters>"
                                                GPUQUAL_TEST_PLUGINS="$<TARGET_FILE_DIR:test-sum-old>"
                                                GPUQUAL_STAND_IN_NVML="$<TARGET_FILE_DIR:test-nvml>")
