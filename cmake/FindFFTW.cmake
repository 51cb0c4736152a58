# Defines FFTW::FFTW: FFTW 3 in single, double and long double precision, with threads.
find_path(FFTW_INCLUDE_DIR fftw3.h)
set(fftw_variables)
set(fftw_libraries)
foreach(name IN ITEMS fftw3f_threads fftw3_threads fftw3l_threads fftw3f fftw3 fftw3l)
  find_library(FFTW_${name}_LIBRARY ${name})
  list(APPEND fftw_variables FFTW_${name}_LIBRARY)
  list(APPEND fftw_libraries ${FFTW_${name}_LIBRARY})
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(FFTW REQUIRED_VARS FFTW_INCLUDE_DIR ${fftw_variables})

if(FFTW_FOUND AND NOT TARGET FFTW::FFTW)
  add_library(FFTW::FFTW INTERFACE IMPORTED)
  target_include_directories(FFTW::FFTW INTERFACE ${FFTW_INCLUDE_DIR})
  target_link_libraries(FFTW::FFTW INTERFACE ${fftw_libraries})
endif()
