gpuqual_unit_test(gpu-layer SOURCES driver_test.cpp gpu_processes_test.cpp meter_test.cpp LIBRARIES gpuqual_runtime)

gpuqual_unit_test(other-processes SOURCES other_processes_test.cpp LIBRARIES gpuqual_runtime)
target_compile_definitions(test-other-processes PRIVATE GPUQUAL_STAND_IN_NVML="$<TARGET_FILE:test-nvml>")
add_dependencies(test-other-processes test-nvml)

set(stand_ins ${PROJECT_BINARY_DIR}/tests/stand-ins)
add_custom_target(stand-ins)
# gpuqual_stand_in(NAME MAJOR [LINKED...]): libNAME.so.MAJOR, which has no run path to the stand-ins that it links.
function(gpuqual_stand_in name major)
  set(target stand-in-${name}-${major})
  add_library(${target} SHARED stand_in_library.cpp)
  target_compile_definitions(${target} PRIVATE GPUQUAL_MAJOR=${major})
  list(TRANSFORM ARGN PREPEND stand-in- OUTPUT_VARIABLE linked)
  target_link_libraries(${target} PRIVATE ${linked})
  target_link_options(${target} PRIVATE LINKER:--no-as-needed)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${major}
                                             LIBRARY_OUTPUT_DIRECTORY ${stand_ins} SKIP_BUILD_RPATH ON)
  add_dependencies(stand-ins ${target})
endfunction()
gpuqual_stand_in(cuda 1)
gpuqual_stand_in(cufft 7)
gpuqual_stand_in(nvJitLink 8)
gpuqual_stand_in(nvrtc 8)
gpuqual_stand_in(cufft 40)
gpuqual_stand_in(nvJitLink 41)
gpuqual_stand_in(nvrtc 41)
gpuqual_stand_in(nvrtc-builtins 41)
gpuqual_stand_in(cublasLt 41)
gpuqual_stand_in(cublas 41 cublasLt-41)
gpuqual_stand_in(cusparse 40 nvJitLink-41)
gpuqual_stand_in(cusolver 40 cublas-41 cublasLt-41 cusparse-40 nvJitLink-41)

gpuqual_unit_test(loading SOURCES loading_test.cpp LIBRARIES gpuqual_runtime)
target_compile_definitions(test-loading PRIVATE GPUQUAL_STAND_INS="${stand_ins}" GPUQUAL_CUDA=$<BOOL:${GPUQUAL_CUDA}>)
add_dependencies(test-loading stand-ins)

if(GPUQUAL_CUDA)
  target_link_libraries(test-loading PRIVATE CUDA::cudart_static)

  gpuqual_unit_test(library-choice SOURCES library_choice_test.cpp LIBRARIES test-sandbox)
  target_compile_definitions(test-library-choice PRIVATE GPUQUAL_STAND_INS="${stand_ins}")
  add_dependencies(test-library-choice stand-ins)

  gpuqual_unit_test(array-size SOURCES array_size_test.cpp LIBRARIES gpuqual_runtime CUDA::cudart_static)
  gpuqual_test_program(tracer SOURCES tracer_test.cpp
                       LIBRARIES gpuqual_runtime CUDA::cudart_static)
  gpuqual_gpu_test(unit.tracer test-tracer)

  gpuqual_test_plugin(test-card-faults gpu_faults.cpp)

  gpuqual_test_program(card SOURCES gpu_test.cpp LIBRARIES test-sandbox)
  target_compile_definitions(test-card PRIVATE GPUQUAL_GPU_FAULTS="$<TARGET_FILE:test-card-faults>")
  add_dependencies(test-card test-card-faults)
  gpuqual_gpu_test(unit.card test-card)
endif()
