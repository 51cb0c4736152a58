#include <fmt/format.h>

#include <algorithm>

#include "gpuqual/rbf.hpp"

namespace gpuqual::rbf {

void validate(const Problem& problem) {
  const int k = problem.neighbours;
  if (problem.dimensions < 1 || problem.dimensions > max_dimensions) {
    throw UsageError(fmt::format("there must be 1 to {} dimensions, not {}", max_dimensions, problem.dimensions));
  }
  if (k < 1 || k > max_neighbours) throw UsageError(fmt::format("k must be from 1 to {}, not {}", max_neighbours, k));
  if (problem.nodes > max_nodes) {
    throw UsageError(fmt::format("there are {} nodes, and 32-bit indices reach {}", problem.nodes, max_nodes));
  }
  if (problem.nodes < static_cast<std::uint64_t>(k)) {
    throw UsageError(fmt::format("k is {}, which is more than the number of nodes, {}", k, problem.nodes));
  }
  if (const bool within = problem.shape >= min_shape && problem.shape <= max_shape; !within) {
    throw UsageError(fmt::format("the shape must be from {} to {}, not {}", min_shape, max_shape, problem.shape));
  }
  if (k < polynomial_terms(problem)) {
    throw UsageError(fmt::format("a linear term in {}D needs k of at least {}, not {}", problem.dimensions,
                                 polynomial_terms(problem), k));
  }
}

std::size_t search_budget_bytes(const Problem& problem) {
  // Each node needs its sorted coordinates (whose memory first holds two sort keys), two indices, and its share of the
  // boxes and of the sort's counters.
  const auto node_bytes = sizeof(double) * static_cast<std::size_t>(std::max(problem.dimensions, 2)) + 8 + 2 + 1;
  return problem.nodes * node_bytes + (std::size_t{64} << 10U);
}

std::size_t solver_budget_bytes(const Problem& problem) {
  // This allows one matrix for the pivoted fallback and two for an inverse, with room for their vectors.
  const auto side = static_cast<std::size_t>(problem.neighbours + polynomial_terms(problem)) + 4;
  return 4 * side * side * sizeof(double);
}

}  // namespace gpuqual::rbf
