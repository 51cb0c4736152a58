#pragma once

#include <functional>

#include "analysis/run_result.hpp"
#include "analysis/verdict.hpp"
#include "results/run.hpp"

namespace gpuqual {

/// What stands against a run as a whole, whatever its cases gave.
Verdict problems_of(const Run& run);

/// What the skipped cases of a run mean for a verdict, unless skips were allowed. Only the cases for which `counts`
/// returns true are looked at.
Verdict judge_skips(const RunResult& run, const std::function<bool(const CaseResult&)>& counts);

Verdict judge_run(const RunResult& run);

}  // namespace gpuqual
