add_library(gpuqual_fft STATIC
  describe.cpp family.cpp fftw_case.cpp host_site.cpp request.cpp staging.cpp support.cpp transform_case.cpp wisdom.cpp)
target_compile_definitions(gpuqual_fft PRIVATE GPUQUAL_CUDA=$<BOOL:${GPUQUAL_CUDA}>)
target_link_libraries(gpuqual_fft PUBLIC gpuqual_fixtures gpuqual_kernels gpuqual_runtime)
if(GPUQUAL_CUDA)
  target_sources(gpuqual_fft PRIVATE
    callbacks.cpp cufft_case.cpp cufft_plan.cpp device_site.cpp pass_kernels.cu route.cpp staged_case.cpp)
  target_link_libraries(gpuqual_fft PUBLIC CUDA::cudart_static)
endif()
