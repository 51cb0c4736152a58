#pragma once

#include <optional>

#include "runner/launcher.hpp"

namespace gpuqual {

/// The FP64 rate of its card. Empty if that cannot be measured.
std::optional<double> measure_flops_per_s(const Launcher& launcher);

/// `launcher` with time-outs for the rate of arithmetic that the card is measured to have. Nothing is measured unless
/// that could matter to a case of the run.
Launcher paced_for_card(const Launcher& launcher, const Run& run);

}  // namespace gpuqual
