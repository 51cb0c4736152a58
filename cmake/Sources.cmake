# gpuqual_sources(RESULT DIRECTORY...)
# The source files in the given directories, relative to the current one, so that a new file needs no CMake line. The
# files of each directory's cuda/ subdirectory, and all .cu files, are included only in a build with CUDA.
function(gpuqual_sources result)
  set(patterns "")
  foreach(directory IN LISTS ARGN)
    list(APPEND patterns ${directory}/*.cpp)
    if(GPUQUAL_CUDA)
      list(APPEND patterns ${directory}/*.cu ${directory}/cuda/*.cpp ${directory}/cuda/*.cu)
    endif()
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# gpuqual_read_file(RESULT FILE)
# Reads a file that is compiled into a program, and configures again whenever it changes.
function(gpuqual_read_file result file)
  file(READ ${file} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  set(${result} "${text}" PARENT_SCOPE)
endfunction()
