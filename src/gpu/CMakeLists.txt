add_library(gpuqual_gpu OBJECT
  ledger.cpp mapped_libraries.cpp memory_space.cpp nvml.cpp occupancy.cpp sampled_meter.cpp shared_library.cpp
  start_failure.cpp vendor_library.cpp visible_cards.cpp
  driver.cpp needed_libraries.cpp)
target_link_libraries(gpuqual_gpu PUBLIC gpuqual_base fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
set(build_toolkit "")
if(GPUQUAL_CUDA)
  if(NOT GPUQUAL_PORTABLE)
    cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH build_toolkit)
  endif()
  target_sources(gpuqual_gpu PRIVATE
    array_size.cpp cublas.cpp cuda.cpp cuda_device.cpp cuda_spaces.cpp cufft.cpp cufft_extras.cpp cusolver.cpp
    kernels.cu nvrtc.cpp open_gpu.cpp timer.cpp tracer.cpp)
  target_include_directories(gpuqual_gpu SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR})
  target_link_libraries(gpuqual_gpu PRIVATE CUDA::cudart_static)
else()
  target_sources(gpuqual_gpu PRIVATE without_cuda.cpp)
endif()
set_source_files_properties(vendor_library.cpp PROPERTIES COMPILE_DEFINITIONS GPUQUAL_BUILD_TOOLKIT="${build_toolkit}")
