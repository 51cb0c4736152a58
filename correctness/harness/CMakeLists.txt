gpuqual_unit_test(harness SOURCES cap_test.cpp check_test.cpp determinism_test.cpp registry_test.cpp
                                  resident_test.cpp timing_test.cpp unwritten_test.cpp ../support/gpu_main.cpp
                  LIBRARIES gpuqual_runtime)
target_compile_definitions(test-harness PRIVATE GPUQUAL_RUNTIME_FILE="$<TARGET_FILE:gpuqual_runtime>")
gpuqual_gpu_test(unit.harness.gpu test-harness)

gpuqual_unit_test(blind-plugin SOURCES blind_plugin_test.cpp LIBRARIES test-sandbox)
