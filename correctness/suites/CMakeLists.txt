# The ctest entries that run suites.
foreach(suite IN ITEMS smoke standard full extended)
  foreach(family IN ITEMS dense fft ramp rbf windows)
    gpuqual_suite_test(check ${family} ${suite} gpu)
    gpuqual_suite_test(check ${family} ${suite} host)
  endforeach()
  gpuqual_suite_test(check contract ${suite} gpu)
  gpuqual_suite_test(check machine ${suite} gpu)
endforeach()

gpuqual_suite_test(bench fft smoke gpu)
gpuqual_suite_test(bench fft smoke host)
gpuqual_suite_test(bench machine smoke gpu)
gpuqual_suite_test(bench dense smoke gpu)
gpuqual_suite_test(bench ramp smoke gpu)
gpuqual_suite_test(bench rbf smoke gpu)
gpuqual_suite_test(bench windows smoke gpu)

if(GPUQUAL_BASELINE)
  # A relative path is one from the checkout. Each run leaves a folder under runs/ in the build folder.
  cmake_path(ABSOLUTE_PATH GPUQUAL_BASELINE BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE baseline)
  separate_arguments(flags UNIX_COMMAND "${GPUQUAL_BASELINE_FLAGS}")
  if(GPUQUAL_REQUIRE_GPU)
    list(APPEND flags --require-gpu)
  endif()
  gpuqual_add_card_test(NAME upgrade.against COMMAND gpuqual run --against ${baseline} ${flags})
  set_tests_properties(upgrade.against PROPERTIES LABELS "upgrade;gpu" TIMEOUT 86400 RUN_SERIAL ON
                                                  WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
