add_library(gpuqual_runner STATIC
  cards.cpp case_runner.cpp console.cpp crew.cpp errands.cpp folder.cpp kernel_cache.cpp launcher.cpp opening.cpp
  pace.cpp progress.cpp queries.cpp recorder.cpp rehearser.cpp request.cpp schedule.cpp sharding.cpp signals.cpp
  supervisor.cpp worker.cpp)
target_link_libraries(gpuqual_runner PUBLIC gpuqual_core PRIVATE gpuqual_known_issues gpuqual_suites)
