# Records are published, so paths, which name users and sites, are left out.
function(gpuqual_flags_in_use result language)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_${type}}")
  list(TRANSFORM flags REPLACE "/.*" "<path>")
  list(APPEND flags -std=c++${CMAKE_${language}_STANDARD})
  list(JOIN flags " " flags)
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Adds the definition of build_info() to `target`. The revision is filled in at each build, the rest now.
function(gpuqual_add_build_info target)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  foreach(language IN LISTS languages)
    set(${language}_compiler "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
    gpuqual_flags_in_use(${language}_flags ${language})
  endforeach()
  set(architectures "")
  if(GPUQUAL_CUDA)
    list(JOIN CMAKE_CUDA_ARCHITECTURES "," architectures)
  endif()
  string(JOIN "" revision @ revision @)

  set(source ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/build_info.cpp.in ${source}.in @ONLY)
  add_custom_target(gpuqual_revision
    COMMAND ${CMAKE_COMMAND} -Dproject=${PROJECT_SOURCE_DIR} -Dsource=${source}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Revision.cmake
    BYPRODUCTS ${source} COMMENT "Reading the revision" VERBATIM)
  target_sources(${target} PRIVATE ${source})
  add_dependencies(${target} gpuqual_revision)
endfunction()
