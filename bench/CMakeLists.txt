add_executable(gpuqual-bench benchmark_adapter.cpp main.cpp)
target_link_libraries(gpuqual-bench PRIVATE gpuqual_worker benchmark::benchmark)
