#pragma once

#include "analysis/run_result.hpp"

namespace gpuqual {

/// Fills in `handle_bytes` of the run and of its cases. No record states the memory of a cuBLAS or cuSOLVER handle, but
/// it is the same at every size. It is taken to be what the library's median case holds besides its data and its
/// reported work area. Whatever a case holds beyond that counts as work area.
void attribute_memory_to_handles(RunResult& run);

}  // namespace gpuqual
