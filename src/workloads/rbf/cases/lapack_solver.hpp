#pragma once

#include "gpuqual/rbf.hpp"
#include "workloads/rbf/reference/point.hpp"

namespace gpuqual::rbf::testbed {

/// The CPU's equivalent of Solver::solve, for host arrays. Threads share out the points, and each calls LAPACK's LU.
void solve_with_lapack(const Problem& problem, const PointCloud& nodes, const PointCloud& points,
                       const Stencils& stencils);

}  // namespace gpuqual::rbf::testbed
