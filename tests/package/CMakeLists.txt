add_test(NAME unit.setup COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/setup_test.sh)
set_tests_properties(unit.setup PROPERTIES LABELS "unit;host" TIMEOUT 60)

if(NOT GPUQUAL_INSTALL)
  return()
endif()
gpuqual_pytest(installed ENVIRONMENT GPUQUAL_BUILD=${PROJECT_BINARY_DIR} CMAKE=${CMAKE_COMMAND} CXX=${CMAKE_CXX_COMPILER}
                                     CUDACXX=${CMAKE_CUDA_COMPILER})
gpuqual_pytest(manual ENVIRONMENT GPUQUAL_BUILD=${PROJECT_BINARY_DIR} CMAKE=${CMAKE_COMMAND})
# It measures times, and uses the GPU if there is one.
set_tests_properties(package.installed PROPERTIES RUN_SERIAL ON)
