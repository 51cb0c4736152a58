gpuqual_unit_test(core SOURCES host_test.cpp json_reader_test.cpp known_issue_test.cpp natural_order_test.cpp
                               quantity_test.cpp record_reader_test.cpp record_test.cpp selection_test.cpp
                               size_table_test.cpp stored_runs_test.cpp suite_property_test.cpp
                               record_limits_test.cpp printable_test.cpp
                  LIBRARIES gpuqual_core nlohmann_json::nlohmann_json)
set_source_files_properties(stored_runs_test.cpp PROPERTIES COMPILE_DEFINITIONS GPUQUAL_PROJECT="${PROJECT_SOURCE_DIR}")

gpuqual_unit_test(library-search SOURCES library_search_test.cpp LIBRARIES gpuqual_core)
