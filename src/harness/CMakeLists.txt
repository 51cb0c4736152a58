# The harness forms one shared library with the layers below it, so that plugins use the same library loader and memory meter.
gpuqual_sources(sources .)
add_library(gpuqual_runtime SHARED ${sources})
target_link_libraries(gpuqual_runtime PUBLIC "$<BUILD_INTERFACE:gpuqual_base;fmt::fmt;Threads::Threads>"
                                      PRIVATE gpuqual_core_objects gpuqual_gpu)
