option(GPUQUAL_RESOURCE_GROUPS "Let ctest -j give each GPU test its own GPU instead of one shared lock" OFF)

# gpuqual_add_card_test(NAME name COMMAND program argument...)
# Adds a ctest entry that has a GPU to itself.
function(gpuqual_add_card_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME" "COMMAND")
  if(NOT GPUQUAL_RESOURCE_GROUPS)
    add_test(NAME ${arg_NAME} COMMAND ${arg_COMMAND})
    set_tests_properties(${arg_NAME} PROPERTIES RESOURCE_LOCK gpu)
    return()
  endif()
  list(POP_FRONT arg_COMMAND program)
  if(TARGET ${program})
    set(program $<TARGET_FILE:${program}>)
  endif()
  add_test(NAME ${arg_NAME} COMMAND bash ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/with-gpu.sh
                                    $<TARGET_FILE:gpuqual::gpuqual> ${program} ${arg_COMMAND})
  set_tests_properties(${arg_NAME} PROPERTIES RESOURCE_GROUPS gpus:1)

  # ctest reads this each time that it starts, so the GPUs come from the test node, not the build node.
  set(script ${CMAKE_CURRENT_BINARY_DIR}/gpuqual-resources.cmake)
  get_property(included DIRECTORY PROPERTY TEST_INCLUDE_FILES)
  if(NOT script IN_LIST included)
    file(GENERATE OUTPUT ${script} INPUT ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/resources.cmake.in)
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${script})
  endif()
endfunction()
