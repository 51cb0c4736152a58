# cmake -Dproject=DIR -Dsource=FILE -P Revision.cmake
# Writes FILE from FILE.in with the revision of DIR. An unchanged FILE keeps its time, so nothing is linked again.
cmake_minimum_required(VERSION 3.25)

# `git archive` replaces this: see .gitattributes.
set(archived "$Format:%H$")

set(revision "")
# A copy that was unpacked inside another repository must not take that one's revision.
if(EXISTS "${project}/.git")
  set(git git --no-optional-locks -C "${project}")
  execute_process(COMMAND ${git} rev-parse --verify --short=12 HEAD
                  OUTPUT_VARIABLE revision OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  # Untracked files do not count: a run's own directory would change the revision, and so prevent resuming it.
  execute_process(COMMAND ${git} status --porcelain --untracked-files=no OUTPUT_VARIABLE changes ERROR_QUIET)
  if(NOT revision STREQUAL "" AND NOT changes STREQUAL "")
    string(APPEND revision -dirty)
  endif()
endif()
if(revision STREQUAL "")
  string(REGEX REPLACE "[^A-Za-z0-9._+-]" "_" revision "$ENV{GPUQUAL_REVISION}")
endif()
if(revision STREQUAL "" AND archived MATCHES "^[0-9a-f]+$")
  string(SUBSTRING ${archived} 0 12 revision)
endif()
if(revision STREQUAL "")
  set(revision unknown)
endif()

configure_file("${source}.in" "${source}" @ONLY)
