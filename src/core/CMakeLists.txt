configure_file(${PROJECT_SOURCE_DIR}/cmake/build_info.cpp.in build_info.cpp @ONLY)

add_library(gpuqual_core STATIC
  case_id.cpp exit_status.cpp host.cpp host_block.cpp json_lines.cpp machine.cpp parallel.cpp pattern.cpp record.cpp
  results.cpp run.cpp selection.cpp text.cpp text_file.cpp toolkit.cpp ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)
target_link_libraries(gpuqual_core PUBLIC gpuqual_base fmt::fmt Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
