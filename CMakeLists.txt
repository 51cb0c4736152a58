cmake_minimum_required(VERSION 3.25)
project(gpuqual VERSION 0.1.0 LANGUAGES CXX)

option(GPUQUAL_CUDA "Build the GPU cases; needs the CUDA toolkit" ON)
option(GPUQUAL_REQUIRE_GPU "Make a missing GPU fail the GPU tests, where it would skip them" OFF)
option(GPUQUAL_WERROR "Treat compiler warnings as errors" OFF)
set(GPUQUAL_BASELINE "" CACHE PATH "A run, or a folder of runs, for the ctest entry upgrade.against")
set(GPUQUAL_BASELINE_FLAGS "" CACHE STRING "More flags for that entry, such as --accept FILE")

include(cmake/Compiler.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)
# Only headers are used, and those come without a package file.
find_path(Boost_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)
find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(FFTW REQUIRED)
find_package(LAPACKE REQUIRED)

enable_testing()
include(cmake/Tests.cmake)

foreach(layer IN ITEMS src/core src/gpu src/harness src/kernels fixtures fixtures/known_issues src/workloads
                       src/worker src/analysis src/report src/runner tools correctness bench)
  add_subdirectory(${layer})
endforeach()
