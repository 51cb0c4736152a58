foreach(part IN ITEMS records sizes)
  gpuqual_pytest(${part})
endforeach()
