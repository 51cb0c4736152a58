gpuqual_pytest(jobs ENVIRONMENT GPUQUAL_MISBEHAVE=$<TARGET_FILE:test-misbehave>)
