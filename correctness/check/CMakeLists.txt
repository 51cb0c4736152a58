add_executable(gpuqual-check main.cpp test_adapter.cpp)
target_link_libraries(gpuqual-check PRIVATE gpuqual_worker GTest::gtest)

foreach(suite IN ITEMS smoke standard full)
  gpuqual_suite_test(check fft ${suite} gpu)
  gpuqual_suite_test(check fft ${suite} host)
  gpuqual_suite_test(check machine ${suite} gpu)
endforeach()
