cmake_minimum_required(VERSION 3.25)
project(gpuqual VERSION 0.1.0 LANGUAGES CXX)

option(GPUQUAL_CUDA "Build the GPU cases; needs the CUDA toolkit" ON)
option(GPUQUAL_TESTS "Build gpuqual's own tests, and give it ctest entries" ${PROJECT_IS_TOP_LEVEL})
option(GPUQUAL_INSTALL "Give gpuqual install rules" ${PROJECT_IS_TOP_LEVEL})
option(GPUQUAL_PORTABLE "Build for every card, and take NVIDIA's libraries from the machine that runs it" OFF)
option(GPUQUAL_REQUIRE_GPU "Make a missing GPU fail the GPU tests, where it would skip them" OFF)
option(GPUQUAL_WERROR "Treat compiler warnings as errors" OFF)
set(GPUQUAL_BASELINE "" CACHE PATH "A run, or a folder of runs, for the ctest entry upgrade.against")
set(GPUQUAL_BASELINE_FLAGS "" CACHE STRING "More flags for that entry, such as --accept FILE")

# Later packages ask for this. With an old glibc, a second configuring would otherwise change every command.
set(THREADS_PREFER_PTHREAD_FLAG ON)
include(cmake/Compiler.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)
# Only headers are used, and those come without a package file.
find_path(Boost_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)
# A project that includes this one may have built its own.
if(NOT TARGET GTest::gtest)
  find_package(GTest REQUIRED)
endif()
if(NOT TARGET benchmark::benchmark)
  find_package(benchmark REQUIRED)
endif()
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(FFTW REQUIRED)
find_package(LAPACKE REQUIRED)

foreach(layer IN ITEMS src/core src/gpu src/harness src/kernels fixtures fixtures/known_issues src/workloads
                       src/worker src/analysis src/report src/runner tools correctness/check bench)
  add_subdirectory(${layer})
endforeach()

include(cmake/Package.cmake)
if(GPUQUAL_INSTALL)
  include(cmake/Install.cmake)
endif()
if(GPUQUAL_TESTS)
  enable_testing()
  include(cmake/Tests.cmake)
  add_subdirectory(correctness)
endif()
