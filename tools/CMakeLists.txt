# It links no workload and no CUDA, so that it survives whatever befalls its workers.
add_executable(gpuqual
  ab.cpp baseline.cpp card_source.cpp compare.cpp comparing.cpp doctor.cpp ending.cpp fit.cpp list.cpp main.cpp
  report.cpp run.cpp)
target_link_libraries(gpuqual PRIVATE gpuqual_runner gpuqual_report gpuqual_analysis CLI11::CLI11)

if(GPUQUAL_BASELINE)
  # A relative path is one from the checkout. Each run leaves a folder under runs/ in the build folder.
  cmake_path(ABSOLUTE_PATH GPUQUAL_BASELINE BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE baseline)
  separate_arguments(flags UNIX_COMMAND "${GPUQUAL_BASELINE_FLAGS}")
  if(GPUQUAL_REQUIRE_GPU)
    list(APPEND flags --require-gpu)
  endif()
  add_test(NAME upgrade.against COMMAND gpuqual run --against ${baseline} ${flags}
           WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
  set_tests_properties(upgrade.against PROPERTIES LABELS "upgrade;gpu" TIMEOUT 86400 RESOURCE_LOCK gpu RUN_SERIAL ON)
endif()
