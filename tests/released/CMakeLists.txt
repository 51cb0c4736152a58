# What users of a release rely on, tested through the command line alone. The expected values are in fixtures/released.
set(released ${PROJECT_SOURCE_DIR}/fixtures/released)

foreach(part IN ITEMS suites flags outputs stored_runs)
  gpuqual_pytest(${part})
endforeach()

if(GPUQUAL_CUDA)
  gpuqual_add_plugin(test-released-blur ${released}/blur.cu)
  set_target_properties(test-released-blur PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gpuqual_pytest(plugin ENVIRONMENT GPUQUAL_RELEASED_PLUGIN=$<TARGET_FILE:test-released-blur>)
  gpuqual_cases_test(released.plugin.gpu check gpu --plugin $<TARGET_FILE:test-released-blur>
                     --suite ${released}/blur.txt)
  set_tests_properties(released.plugin.gpu PROPERTIES LABELS "released;gpu" TIMEOUT 300)
endif()
