#pragma once

#include <span>

#include "gpuqual/verification.hpp"
#include "workloads/windows/reference/correlation/scenes.hpp"
#include "workloads/windows/reference/correlation/window_check.hpp"

namespace gpuqual::windows {

/// Compares the windows that lie inside the image with the known shift of `Scene::particles`. Only the geometry decides
/// whether a metric is a check or an observation, so faulty images or vectors cannot disable a check.
void add_tracking_checks(const Problem& problem, const Flow& flow, std::span<const Origin> origins,
                         std::span<const Vector> vectors, std::span<const WindowCheck> window_checks,
                         Verification& verification);

}  // namespace gpuqual::windows
