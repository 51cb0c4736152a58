#pragma once

#include <span>

#include "gpuqual/verification.hpp"
#include "workloads/windows/reference/correlation/scenes.hpp"
#include "workloads/windows/reference/correlation/window_check.hpp"

namespace gpuqual::windows {

/// Adds what the known shift of `Scene::particles` says about the windows inside the image. Whether a figure is a
/// check or an observation depends on the geometry alone, so no fault of the images or the vectors can turn one off.
void judge_tracking(const Problem& problem, const Flow& flow, std::span<const Origin> origins,
                    std::span<const Vector> vectors, std::span<const Ruling> rulings, Verification& verdict);

}  // namespace gpuqual::windows
