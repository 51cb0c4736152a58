foreach(part IN ITEMS suites check/sanitizer core fixtures harness workloads dense ramp rbf windows piv kernels analysis
                     report runner gpu fit planted_cufft site package slurm released plugins bad_input)
  add_subdirectory(${part})
endforeach()
