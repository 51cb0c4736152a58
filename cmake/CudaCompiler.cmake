# Finds nvcc, and chooses the architectures to build for. `cmake -P` on this file prints the nvcc that a new build
# would use, or nothing, so that tools/setup.sh and the build agree.
cmake_minimum_required(VERSION 3.25)

function(gpuqual_is_usable_nvcc verdict candidate)
  execute_process(COMMAND "${candidate}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(NOT banner MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
    set(${verdict} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Debian 12 packages CUDA 11, which must not hide a newer toolkit. What CUDACXX names is never replaced by another.
function(gpuqual_find_nvcc result)
  if(NOT "$ENV{CUDACXX}" STREQUAL "")
    get_filename_component(gpuqual_nvcc "$ENV{CUDACXX}" PROGRAM PROGRAM_ARGS ignored)
    if(NOT EXISTS "${gpuqual_nvcc}")
      message(FATAL_ERROR "CUDACXX names $ENV{CUDACXX}, which does not exist. Correct it or unset it.")
    endif()
  else()
    find_program(gpuqual_nvcc nvcc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin
                 VALIDATOR gpuqual_is_usable_nvcc NO_CACHE)
  endif()
  set(${result} "${gpuqual_nvcc}" PARENT_SCOPE)
endfunction()

# The numbers that a command prints, rising and without their dots; none if it fails.
function(gpuqual_numbers_from result)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE text RESULT_VARIABLE status ERROR_QUIET TIMEOUT 20)
  set(numbers "")
  if(status EQUAL 0)
    string(REPLACE "." "" text "${text}")
    string(REGEX MATCHALL "[0-9]+" numbers "${text}")
    list(SORT numbers COMPARE NATURAL)
    list(REMOVE_DUPLICATES numbers)
  endif()
  set(${result} "${numbers}" PARENT_SCOPE)
endfunction()

# For each GPU, the newest architecture of `nvcc` that it can run. A bare number includes PTX, which newer GPUs
# compile for themselves. CMake's `native` would fail without a working GPU.
function(gpuqual_detect_architectures result nvcc)
  gpuqual_numbers_from(gpus nvidia-smi --query-gpu=compute_cap --format=csv,noheader)
  gpuqual_numbers_from(supported "${nvcc}" --list-gpu-arch)
  set(chosen "")
  foreach(gpu IN LISTS gpus)
    set(best "")
    foreach(architecture IN LISTS supported)
      if(architecture LESS_EQUAL gpu)
        set(best ${architecture})
      endif()
    endforeach()
    if(NOT best)
      message(WARNING "${nvcc} cannot build for this machine's sm_${GPU} GPU. Set CUDA_HOME to an older toolkit.")
    endif()
    list(APPEND chosen ${best})
  endforeach()
  list(REMOVE_DUPLICATES chosen)
  if(NOT chosen)
    set(chosen 75) # the oldest that CUDA 13 supports
  endif()
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()

# Machine code for each architecture of `nvcc` from Turing on. The PTX is Turing's, which any later GPU can compile,
# and Hopper's, which keeps the tuned paths for the GPUs that come after the toolkit.
function(gpuqual_every_architecture result nvcc)
  gpuqual_numbers_from(supported "${nvcc}" --list-gpu-arch)
  list(FILTER supported INCLUDE REGEX "^(75|[89][0-9]|[0-9][0-9][0-9])$")
  list(TRANSFORM supported APPEND -real)
  list(TRANSFORM supported REPLACE "^(75|90)-real$" "\\1")
  set(${result} "${supported}" PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  gpuqual_find_nvcc(nvcc)
  if(nvcc)
    execute_process(COMMAND "${CMAKE_COMMAND}" -E echo "${nvcc}")
  endif()
endif()
