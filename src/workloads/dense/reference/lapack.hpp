#pragma once

#include "workloads/dense/reference/problem.hpp"

namespace gpuqual::dense {

/// The arrays of one member, laid out as its `Operands` say.
template <class Real>
struct Member {
  const Real* a = nullptr;
  const Real* b = nullptr;
  Real* x = nullptr;
  int* pivots = nullptr;  ///< Room for `k`, whatever the routine.
};

/// Does one member's work with LAPACK or BLAS, and returns `info`.
template <class Real>
int run_lapack(const Problem& problem, const Operands& operands, const Member<Real>& member);

}  // namespace gpuqual::dense
