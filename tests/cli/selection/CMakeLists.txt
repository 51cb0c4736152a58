foreach(part IN ITEMS columns filter)
  gpuqual_pytest(${part})
endforeach()
