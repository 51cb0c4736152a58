#pragma once

#include <optional>

#include "runner/launcher.hpp"

namespace gpuqual {

/// The FP64 rate of its GPU. Empty if that cannot be measured.
std::optional<double> measure_flops_per_s(const Launcher& launcher);

/// `launcher` with time-outs for the rate of arithmetic that the GPU is measured to have. Nothing is measured unless
/// that could matter to a case of the run.
Launcher with_timeouts_for_gpu(const Launcher& launcher, const Run& run);

}  // namespace gpuqual
