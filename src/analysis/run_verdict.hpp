#pragma once

#include <functional>

#include "analysis/run_result.hpp"
#include "analysis/verdict.hpp"
#include "results/run.hpp"

namespace gpuqual {

/// Returns the problems of a run as a whole, regardless of its cases' outcomes.
Verdict problems_of(const Run& run);

/// Returns the reasons why skipped cases prevent a verdict, unless the run allowed skips. Only the cases for which
/// `counts` returns true are considered.
Verdict judge_skips(const RunResult& run, const std::function<bool(const CaseResult&)>& counts);

Verdict judge_run(const RunResult& run);

}  // namespace gpuqual
