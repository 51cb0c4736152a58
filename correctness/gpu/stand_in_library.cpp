// Built as a library, and as another that needs it and has no run path to it.
extern "C" int gpuqual_inner();

#ifdef GPUQUAL_OUTER
extern "C" int gpuqual_outer() { return gpuqual_inner() + 1; }
#else
extern "C" int gpuqual_inner() { return 1; }
#endif
