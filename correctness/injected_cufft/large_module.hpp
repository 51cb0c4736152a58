#pragma once

namespace gpuqual::injected {

/// Loads a module with 768 MiB of global data into the current context, once in a process. The driver takes that memory
/// without any allocation call.
void load_large_module();

}  // namespace gpuqual::injected
