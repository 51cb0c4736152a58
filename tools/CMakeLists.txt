# It links no workload and no CUDA, so that it survives whatever befalls its workers.
add_executable(gpuqual
  ab.cpp baseline.cpp card_source.cpp cards.cpp compare.cpp comparing.cpp doctor.cpp ending.cpp every_card.cpp fit.cpp
  list.cpp main.cpp merge.cpp load_runs.cpp options.cpp report.cpp run.cpp)
target_link_libraries(gpuqual PRIVATE gpuqual_runner gpuqual_report gpuqual_analysis CLI11::CLI11)
