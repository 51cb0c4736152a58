if(NOT GPUQUAL_CUDA)
  return()
endif()

set(injected_toolkit ${PROJECT_BINARY_DIR}/tests/planted-cufft)

# A module has no soname, so the loader never takes it for the real library.
add_library(injected-cufft MODULE exports.cpp faulty_plan.cpp kernels.cu large_module.cpp settings.cpp slowdown.cpp)
target_link_libraries(injected-cufft PRIVATE gpuqual_fft_reference CUDA::cudart_static)
set_target_properties(injected-cufft PROPERTIES OUTPUT_NAME cufft LIBRARY_OUTPUT_DIRECTORY ${injected_toolkit}/lib
                                                CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)

gpuqual_test_program(injected-cufft SOURCES injected_test.cpp comparisons.cpp
                     LIBRARIES test-sandbox nlohmann_json::nlohmann_json)
target_compile_definitions(test-injected-cufft PRIVATE GPUQUAL_INJECTED_TOOLKIT="${injected_toolkit}")
add_dependencies(test-injected-cufft injected-cufft)
gpuqual_gpu_test(unit.planted-cufft test-injected-cufft)
# Some of its tests compare times.
set_tests_properties(unit.planted-cufft PROPERTIES RUN_SERIAL ON)
