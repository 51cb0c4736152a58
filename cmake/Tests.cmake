# gpuqual_test_program(NAME [SOURCES file...] LIBRARIES target...)
# Builds the GoogleTest program test-NAME. The default sources are all the files in the current directory.
function(gpuqual_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  if(NOT arg_SOURCES)
    gpuqual_sources(arg_SOURCES .)
  endif()
  add_executable(test-${name} ${arg_SOURCES})
  target_link_libraries(test-${name} PRIVATE ${arg_LIBRARIES} test-support)
  target_compile_definitions(test-${name} PRIVATE GPUQUAL_PROJECT="${PROJECT_SOURCE_DIR}")
  # Optimising assertions takes longer than running them.
  target_compile_options(test-${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endfunction()

# gpuqual_test_plugin(TARGET SOURCE...)
# Builds a plugin that tests load.
function(gpuqual_test_plugin target)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE gpuqual_runtime $<$<BOOL:${GPUQUAL_CUDA}>:CUDA::cudart_static>)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endfunction()

# The same, with a ctest entry, unit.NAME, that needs no GPU.
function(gpuqual_unit_test name)
  gpuqual_test_program(${ARGV})
  add_test(NAME unit.${name} COMMAND test-${name})
  set_tests_properties(unit.${name} PROPERTIES LABELS "unit;host" TIMEOUT 300)
endfunction()

# gpuqual_gpu_test(NAME PROGRAM)
# A ctest entry that runs a test program on the GPU.
function(gpuqual_gpu_test name program)
  gpuqual_add_card_test(NAME ${name} COMMAND ${program} --on-gpu)
  set_tests_properties(${name} PROPERTIES LABELS "unit;gpu" TIMEOUT 300
                                          ENVIRONMENT CUDA_CACHE_PATH=${PROJECT_BINARY_DIR}/kernel-cache)
  if(NOT GPUQUAL_REQUIRE_GPU)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endfunction()

# gpuqual_cases_test(NAME <check|bench> <gpu|host> ARGUMENT...)
# A ctest entry for the cases that a worker's arguments select. Starting CUDA takes longer than most cases, so they
# share a process.
function(gpuqual_cases_test name program place)
  set(command gpuqual-${program} ${ARGN} --place ${place})
  if(place STREQUAL gpu AND GPUQUAL_REQUIRE_GPU)
    list(APPEND command --require-gpu)
  endif()
  if(place STREQUAL gpu)
    gpuqual_add_card_test(NAME ${name} COMMAND ${command})
  else()
    add_test(NAME ${name} COMMAND ${command})
  endif()
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
                                          ENVIRONMENT CUDA_CACHE_PATH=${PROJECT_BINARY_DIR}/kernel-cache)
endfunction()

# gpuqual_suite_test(<check|bench> FAMILY SUITE <gpu|host>)
# The ctest entry PROGRAM.FAMILY.SUITE.PLACE.
function(gpuqual_suite_test program family suite place)
  set(name ${program}.${family}.${suite}.${place})
  set(timeout_smoke 300)
  set(timeout_standard 1800)
  set(timeout_full 7200)
  set(timeout_extended 7200)
  gpuqual_cases_test(${name} ${program} ${place} --suite ${suite} --family ${family})
  set_tests_properties(${name} PROPERTIES LABELS "${program};${family};${suite};${place}" TIMEOUT ${timeout_${suite}})
  if(program STREQUAL bench)
    set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
  endif()
endfunction()

# gpuqual_sanitizer_tests(SUITE_FILE)
# The ctest entries sanitizer.memcheck and sanitizer.racecheck, which check the GPU cases of a suite under those tools.
function(gpuqual_sanitizer_tests suite)
  if(NOT GPUQUAL_CUDA)
    return()
  endif()
  find_program(GPUQUAL_SANITIZER compute-sanitizer HINTS ${CUDAToolkit_BIN_DIR})
  # A build directory may be tested on another node, whose PATH has one.
  set(sanitizer $<IF:$<BOOL:${GPUQUAL_SANITIZER}>,${GPUQUAL_SANITIZER},compute-sanitizer>)
  set(required)
  if(GPUQUAL_REQUIRE_GPU)
    set(required --require-gpu)
  endif()
  foreach(tool IN ITEMS memcheck racecheck)
    gpuqual_add_card_test(NAME sanitizer.${tool}
      COMMAND bash ${PROJECT_SOURCE_DIR}/correctness/sanitizer/run.sh ${sanitizer} ${tool}
              $<TARGET_FILE:gpuqual-check> $<TARGET_FILE:test-injected-faults> ${suite} ${required})
    set_tests_properties(sanitizer.${tool} PROPERTIES
      LABELS "gpu;sanitizer" TIMEOUT 1800 SKIP_RETURN_CODE 77
      ENVIRONMENT CUDA_CACHE_PATH=${PROJECT_BINARY_DIR}/kernel-cache)
  endforeach()
endfunction()

# gpuqual_pytest(PART [ENVIRONMENT name=value...])
# The ctest entry DIR.PART, for test_PART.py of the current directory.
function(gpuqual_pytest part)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ENVIRONMENT")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME directory)
  add_test(NAME ${directory}.${part}
           COMMAND bash ${PROJECT_SOURCE_DIR}/tests/support/pytest.sh ${CMAKE_CURRENT_SOURCE_DIR} ${part})
  set_tests_properties(${directory}.${part} PROPERTIES LABELS "${directory};host" TIMEOUT 600 SKIP_RETURN_CODE 77
                                                    ENVIRONMENT "GPUQUAL=$<TARGET_FILE:gpuqual>;${arg_ENVIRONMENT}")
endfunction()
