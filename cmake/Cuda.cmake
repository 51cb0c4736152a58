include(${CMAKE_CURRENT_LIST_DIR}/CudaCompiler.cmake)

if(CMAKE_CUDA_COMPILER)
  list(GET CMAKE_CUDA_COMPILER 0 nvcc)
else()
  gpuqual_find_nvcc(nvcc)
  if(NOT nvcc)
    message(FATAL_ERROR "No nvcc of CUDA 12 or later was found through CUDACXX, CUDA_HOME, PATH or /usr/local/cuda. "
                        "Install a toolkit from https://developer.nvidia.com/cuda-downloads, or build the CPU part "
                        "alone:\n  cmake --preset host")
  endif()
  # CMake reads CUDACXX itself, with any flags that it holds.
  if("$ENV{CUDACXX}" STREQUAL "")
    set(CMAKE_CUDA_COMPILER "${nvcc}" CACHE FILEPATH "CUDA compiler" FORCE)
  endif()
endif()

# Kept out of the cache, so that a build directory follows the GPUs of the node that configures it.
if(NOT CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}")
endif()
if(NOT CMAKE_CUDA_ARCHITECTURES AND GPUQUAL_PORTABLE)
  gpuqual_every_architecture(CMAKE_CUDA_ARCHITECTURES "${nvcc}")
elseif(NOT CMAKE_CUDA_ARCHITECTURES)
  gpuqual_detect_architectures(CMAKE_CUDA_ARCHITECTURES "${nvcc}")
endif()
message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")

enable_language(CUDA)
# CMake 3.25 does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
find_package(CUDAToolkit 12 REQUIRED)
find_path(CUPTI_INCLUDE_DIR cupti.h REQUIRED
          HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)
