foreach(part IN ITEMS help complete doctor output)
  gpuqual_pytest(${part} ENVIRONMENT GPUQUAL_MISBEHAVE=$<TARGET_FILE:test-misbehave> CMAKE=${CMAKE_COMMAND}
                                     GPUQUAL_BUILD=${PROJECT_BINARY_DIR})
endforeach()
