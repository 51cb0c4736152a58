foreach(asset IN ITEMS plot.css site.css parts.js grid.js site.js)
  string(MAKE_C_IDENTIFIER ${asset} variable)
  file(READ assets/${asset} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS assets/${asset})
endforeach()
configure_file(assets.cpp.in assets.cpp @ONLY)

add_library(gpuqual_report STATIC ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp
  benchmark_json.cpp case_table.cpp comparison_json.cpp comparison_junit.cpp comparison_page.cpp comparison_report.cpp
  csv.cpp document.cpp escape.cpp figure_text.cpp files.cpp finding_json.cpp fit_json.cpp fit_sentences.cpp fit_text.cpp
  comparison_notes.cpp comparison_text.cpp finding_text.cpp grouping.cpp labels.cpp run_notes.cpp run_text.cpp
  verdict_text.cpp
  html.cpp junit.cpp junit_suite.cpp machine_table.cpp markdown.cpp problems.cpp terminal.cpp terminal_table.cpp
  fleet/card_names.cpp fleet/fleet_verdict.cpp fleet/fleet_verdict_data.cpp fleet/fleet_verdict_page.cpp
  fleet/fleet_view.cpp
  plot/canvas.cpp plot/labeller.cpp plot/row_chart.cpp plot/scale.cpp plot/scatter.cpp
  site/case_view.cpp site/cliff_page.cpp site/columns.cpp site/contents.cpp site/family_page.cpp site/family_plots.cpp
  site/fleet_page.cpp site/forms.cpp site/grid_data.cpp site/history_plot.cpp site/names.cpp site/output.cpp
  site/overview.cpp site/run_page.cpp site/stack_section.cpp site/upgrade_page.cpp site/web.cpp)
target_link_libraries(gpuqual_report PUBLIC gpuqual_analysis PRIVATE nlohmann_json::nlohmann_json)
