#pragma once

#include <optional>

#include "report/site/contents.hpp"

namespace gpuqual {

/// The case's time or peak memory in each run, by GPU and in the order of versions, with its steps marked. Empty
/// unless two runs have that figure.
std::optional<Plot> history_plot(const Contents& contents, const CaseAcrossRuns& subject, Cost cost);

bool is_step_in(const Step& step, Cost cost);
/// Whether its time, or its peak memory, has a step.
bool has_step(const CaseAcrossRuns& subject, Cost cost);

}  // namespace gpuqual
