add_library(gpuqual_kernels STATIC
  arguments.cpp ramp/problem.cpp rbf/problem.cpp staged/passes.cpp staged/problem.cpp windows/problem.cpp windows/taper.cpp)
target_link_libraries(gpuqual_kernels PUBLIC gpuqual_runtime)
if(GPUQUAL_CUDA)
  target_sources(gpuqual_kernels PRIVATE
    batch_plan.cpp card.cpp workspace.cpp
    ramp/filter.cpp ramp/row_kernels.cu
    staged/lane.cpp staged/transform.cpp
    rbf/search.cpp rbf/tree_build.cu rbf/tree_search.cu
    rbf/shape_functions.cpp rbf/solver.cpp
    rbf/fused_engine.cpp rbf/register_kernel.cu rbf/tile_kernel.cu
    rbf/pivoted_engine.cpp rbf/pivoted_kernel.cu
    rbf/vendor_engines.cpp rbf/cholesky_kernels.cu rbf/lu_kernels.cu
    windows/cutter.cpp windows/extractor.cpp windows/extract_kernel.cu
    windows/correlator.cpp windows/fused_kernel.cu windows/cufft_engine.cpp windows/plane_kernels.cu)
  target_link_libraries(gpuqual_kernels PUBLIC CUDA::cudart_static)

  # For other projects. It holds its own CUDA runtime, so they may be built with another toolkit.
  add_library(gpuqual_shared_kernels SHARED $<TARGET_OBJECTS:gpuqual_kernels>)
  target_link_libraries(gpuqual_shared_kernels PRIVATE gpuqual_runtime CUDA::cudart_static)
  set_target_properties(gpuqual_shared_kernels PROPERTIES OUTPUT_NAME gpuqual_kernels LINKER_LANGUAGE CXX)
endif()
