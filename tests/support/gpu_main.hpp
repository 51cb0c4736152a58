#pragma once

namespace gpuqual {

/// True if the test program was started with `--on-gpu`. With that flag, it exits with 77 if there is no NVIDIA GPU.
bool tests_use_gpu();

}  // namespace gpuqual
