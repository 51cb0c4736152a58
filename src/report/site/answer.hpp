#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/run_set/run_set.hpp"
#include "report/document.hpp"
#include "report/site/names.hpp"

// Words the recommendations: which driver and CUDA release to use on each GPU model, and what is wrong with them.
namespace gpuqual {

/// Returns the recommendations in the order of reading: those that had a choice of stacks come first.
std::vector<const Recommendation*> in_reading_order(const RunSet& run_set);

/// Returns a short section for each GPU model, with the recommendation, its reason, and a count of the stack's faults.
std::vector<Section> answer_sections(const RunSet& run_set);

/// Says why the stack that a run tested is not recommended. Returns "" if nothing speaks against it.
std::string objection_text(const RunSet& run_set, const std::vector<RunName>& names, std::size_t run);

/// Returns a row for each failure and known bug of a stack, silently wrong results first.
std::vector<Row> stack_fault_rows(const RunSet& run_set, const Stack& stack);

}  // namespace gpuqual
