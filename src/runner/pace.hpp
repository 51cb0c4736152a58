#pragma once

#include "runner/launcher.hpp"

namespace gpuqual {

/// `launcher` with time-outs for the rate of arithmetic that the card is measured to have. Nothing is measured unless
/// that could matter to a case of the run.
Launcher paced_for_card(const Launcher& launcher, const Run& run);

}  // namespace gpuqual
