#pragma once

#include <string>
#include <vector>

#include "analysis/compare/finding.hpp"
#include "analysis/compare/run_pair.hpp"

namespace gpuqual {

/// Findings of one kind, context and acceptance whose cases have something in common.
struct Group {
  std::string title;                 ///< "all 14 f64 fft cases with a prime factor over 127"; empty for one finding.
  std::vector<std::size_t> members;  ///< Positions among the findings, in their order.
  bool is_rest = false;              ///< What the other groups of its family left over.
};

/// Each finding is in one group. Findings that may share one must be adjacent, and groups keep their order.
std::vector<Group> group_findings(const std::vector<Finding>& findings, const RunPair& runs);

}  // namespace gpuqual
