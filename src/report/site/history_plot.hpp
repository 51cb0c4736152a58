#pragma once

#include <optional>

#include "report/site/contents.hpp"

namespace gpuqual {

/// Plots a case's time or peak memory in each run, by GPU and in version order, with its changes marked. Returns
/// nothing unless at least two runs have that value.
std::optional<Plot> history_plot(const Contents& contents, const CaseAcrossRuns& subject, Cost cost);

bool is_step_in(const Step& step, Cost cost);
/// True if a comparison found a change in the case's time or peak memory, as `cost` selects.
bool has_step(const CaseAcrossRuns& subject, Cost cost);

}  // namespace gpuqual
