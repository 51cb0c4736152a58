foreach(asset IN ITEMS plot.css site.css parts.js grid.js site.js)
  string(MAKE_C_IDENTIFIER ${asset} variable)
  gpuqual_read_file(${variable} assets/${asset})
endforeach()
configure_file(assets.cpp.in assets.cpp @ONLY)

gpuqual_sources(sources . fleet plot site summary)
add_library(gpuqual_report STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
target_link_libraries(gpuqual_report PUBLIC gpuqual_analysis PRIVATE nlohmann_json::nlohmann_json)
