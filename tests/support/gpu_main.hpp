#pragma once

namespace gpuqual {

/// Whether the program was started with `--on-gpu`. It has then exited with 77 unless an NVIDIA GPU is present.
bool tests_use_gpu();

}  // namespace gpuqual
