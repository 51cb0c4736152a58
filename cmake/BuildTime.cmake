# Settings that shorten the build. They apply to the targets that exist when this file is included.

# Nearly all the time of a typical file goes to the standard library and fmt, so the C++ files of a target are compiled
# as one unit. Names in anonymous namespaces must therefore be unique within a target. Generated files stay apart.
function(gpuqual_unify_targets directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "^[^/].*\\.cpp$")
    list(LENGTH sources count)
    if(count LESS 2)
      continue()
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    # GCC takes every file of a unit for a header, where a member from an anonymous namespace would be a mistake.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
    list(TRANSFORM sources PREPEND ${directory}/)
    set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP all)
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    gpuqual_unify_targets(${child})
  endforeach()
endfunction()

if(GPUQUAL_UNITY)
  gpuqual_unify_targets(${PROJECT_SOURCE_DIR})
endif()

# Workloads, references and the reader of records keep -O3. Comparing large runs gains nothing beyond -O2, and the rest
# of the command waits for workers or for the disk.
function(gpuqual_limit_optimisation level)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:${level}>)
  endforeach()
endfunction()
gpuqual_limit_optimisation(-O2 gpuqual_analysis)
gpuqual_limit_optimisation(-O1 gpuqual_report gpuqual_runner gpuqual_worker gpuqual gpuqual-check gpuqual-bench)
