# find_package(gpuqual) defines gpuqual::plugin, gpuqual::gpuqual, the functions of Functions.cmake and, unless gpuqual
# was built without CUDA, gpuqual::kernels.
if(CMAKE_VERSION VERSION_LESS 3.25)
  set(gpuqual_FOUND FALSE)
  set(gpuqual_NOT_FOUND_MESSAGE "gpuqual needs CMake 3.25 or later, and this is ${CMAKE_VERSION}.")
  return()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/gpuqualTargets.cmake)
# A release is built against the libstdc++ that it bundles, and the system's may be older.
get_filename_component(gpuqual_libstdcxx "${CMAKE_CURRENT_LIST_DIR}/../../gpuqual/libstdc++.so.6" ABSOLUTE)
if(TARGET gpuqual::kernels AND EXISTS "${gpuqual_libstdcxx}")
  set_property(TARGET gpuqual::kernels APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${gpuqual_libstdcxx}")
endif()
unset(gpuqual_libstdcxx)
include(${CMAKE_CURRENT_LIST_DIR}/Functions.cmake)
