#pragma once

#include <functional>
#include <string>

namespace gpuqual::fft {

/// What `measure` returned the first time that `key` was asked for: in this process or, where `cache_variable` names a
/// directory, in any process that shares it. So every round of a run times the plan that was checked, and a measurement
/// that ran out of time is not tried again.
const std::string& shared_wisdom(const std::string& key, const std::function<std::string()>& measure);

}  // namespace gpuqual::fft
