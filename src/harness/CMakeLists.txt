# One shared library with the core and GPU layers, so that plugins use the same loader and meter as the harness.
add_library(gpuqual_runtime SHARED
  admission.cpp ballast.cpp buffer_set.cpp byte_set.cpp check.cpp guarded_buffer.cpp host_memory.cpp live_case.cpp
  memory_account.cpp refusal.cpp registry.cpp resident_account.cpp rig.cpp timing.cpp unwritten_bytes.cpp)
target_link_libraries(gpuqual_runtime PUBLIC "$<BUILD_INTERFACE:gpuqual_base;fmt::fmt;Threads::Threads>"
                                      PRIVATE gpuqual_core_objects gpuqual_gpu)
