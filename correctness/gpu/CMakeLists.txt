gpuqual_unit_test(gpu-layer SOURCES layer_test.cpp LIBRARIES gpuqual_runtime)

set(stand_in_toolkit ${PROJECT_BINARY_DIR}/tests/stand-in-toolkit)
foreach(library IN ITEMS inner outer)
  add_library(gpuqual_${library} SHARED stand_in_library.cpp)
  set_target_properties(gpuqual_${library} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${stand_in_toolkit}/${library}/lib SKIP_BUILD_RPATH ON)
endforeach()
target_compile_definitions(gpuqual_outer PRIVATE GPUQUAL_OUTER)
target_link_libraries(gpuqual_outer PRIVATE gpuqual_inner)
add_library(gpuqual_builtins SHARED stand_in_library.cpp)
set_target_properties(gpuqual_builtins PROPERTIES OUTPUT_NAME nvrtc-builtins VERSION 1.0
                                                  LIBRARY_OUTPUT_DIRECTORY ${stand_in_toolkit}/compiler/lib)
add_library(gpuqual_compiler SHARED stand_in_library.cpp)
set_target_properties(gpuqual_compiler PROPERTIES VERSION 11 LIBRARY_OUTPUT_DIRECTORY ${stand_in_toolkit}/compiler/lib)
gpuqual_unit_test(loading SOURCES loading_test.cpp LIBRARIES gpuqual_runtime)
target_compile_definitions(test-loading PRIVATE GPUQUAL_STAND_IN_TOOLKIT="${stand_in_toolkit}")
add_dependencies(test-loading gpuqual_outer gpuqual_builtins gpuqual_compiler)

if(GPUQUAL_CUDA)
  gpuqual_unit_test(array-size SOURCES array_size_test.cpp LIBRARIES gpuqual_runtime CUDA::cudart_static)
  gpuqual_test_program(tracer SOURCES tracer_test.cpp ../support/gpu_main.cpp
                       LIBRARIES gpuqual_runtime CUDA::cudart_static)
  gpuqual_gpu_test(unit.tracer test-tracer)

  add_library(test-card-faults MODULE card_faults.cpp)
  target_link_libraries(test-card-faults PRIVATE gpuqual_runtime CUDA::cudart_static)
  set_target_properties(test-card-faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

  gpuqual_test_program(card SOURCES card_test.cpp ../support/gpu_main.cpp LIBRARIES test-sandbox)
  target_compile_definitions(test-card PRIVATE GPUQUAL_CARD_FAULTS="$<TARGET_FILE:test-card-faults>")
  add_dependencies(test-card test-card-faults)
  gpuqual_gpu_test(unit.card test-card)
endif()
