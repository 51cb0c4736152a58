#pragma once

#include "gpuqual/rbf.hpp"
#include "workloads/rbf/reference/point.hpp"

namespace gpuqual::rbf::testbed {

/// Solver::solve on the CPU, for host arrays: threads share the points, and each calls LAPACK's LU.
void solve_with_lapack(const Problem& problem, const PointCloud& nodes, const PointCloud& points,
                       const Stencils& stencils);

}  // namespace gpuqual::rbf::testbed
