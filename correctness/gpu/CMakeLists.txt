gpuqual_unit_test(gpu-layer SOURCES layer_test.cpp LIBRARIES gpuqual_runtime)

if(GPUQUAL_CUDA)
  add_library(test-card-faults MODULE card_faults.cpp)
  target_link_libraries(test-card-faults PRIVATE gpuqual_runtime CUDA::cudart_static)
  set_target_properties(test-card-faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

  gpuqual_test_program(card SOURCES card_test.cpp ../support/gpu_main.cpp LIBRARIES test-sandbox)
  target_compile_definitions(test-card PRIVATE GPUQUAL_CARD_FAULTS="$<TARGET_FILE:test-card-faults>")
  add_dependencies(test-card test-card-faults)
  gpuqual_gpu_test(unit.card test-card)
endif()
