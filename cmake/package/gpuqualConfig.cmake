# find_package(gpuqual) defines gpuqual::plugin, gpuqual::gpuqual, the functions of Functions.cmake and, unless gpuqual
# was built without CUDA, gpuqual::kernels.
if(CMAKE_VERSION VERSION_LESS 3.25)
  set(gpuqual_FOUND FALSE)
  set(gpuqual_NOT_FOUND_MESSAGE "gpuqual needs CMake 3.25 or later, and this is ${CMAKE_VERSION}.")
  return()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/gpuqualTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Functions.cmake)
