gpuqual_pytest(filter)
