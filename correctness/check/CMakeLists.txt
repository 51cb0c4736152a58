add_executable(gpuqual-check main.cpp test_adapter.cpp)
target_link_libraries(gpuqual-check PRIVATE gpuqual_worker GTest::gtest)
