add_library(gpuqual_core_objects OBJECT
  case_id.cpp each_index.cpp exit_status.cpp flags.cpp host.cpp host_block.cpp input_file.cpp json_lines.cpp
  json_reader.cpp known_issue.cpp known_issue_file.cpp library_search.cpp machine.cpp natural_order.cpp parallel.cpp pattern.cpp
  process.cpp quantity.cpp record.cpp record_reader.cpp results.cpp run.cpp run_finder.cpp selection.cpp
  shard.cpp skips.cpp text.cpp text_file.cpp toolkit.cpp version_range.cpp whole_file.cpp
  suite/cells.cpp suite/prose.cpp suite/size_table.cpp suite/size_text.cpp suite/suite_text.cpp suite/table_header.cpp
  suite/transform_choice.cpp plugin_files.cpp record_limits.cpp)
target_link_libraries(gpuqual_core_objects PUBLIC gpuqual_base fmt::fmt Threads::Threads
                                           PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)

include(${PROJECT_SOURCE_DIR}/cmake/BuildInfo.cmake)
gpuqual_add_build_info(gpuqual_core_objects)

# For programs that must not contain CUDA. The others get these objects from gpuqual_runtime.
add_library(gpuqual_core STATIC)
target_link_libraries(gpuqual_core PUBLIC gpuqual_core_objects)
