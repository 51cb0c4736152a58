#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "workloads/common/kernels/workspace.hpp"
#include "workloads/rbf/kernels/batch.hpp"

namespace gpuqual::rbf {

/// One method of solving. It takes its memory from a workspace when constructed, and splits any batch into launches.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual void solve(const Batch& batch, cudaStream_t stream) = 0;
};

// These four engines leave each point `solved` or `pending`.
std::unique_ptr<Engine> make_fused_engine(const Problem& problem, Workspace& workspace);
std::unique_ptr<Engine> make_lu_engine(const Problem& problem, Workspace& workspace);
std::unique_ptr<Engine> make_inverse_engine(const Problem& problem, Workspace& workspace);
std::unique_ptr<Engine> make_cholesky_engine(const Problem& problem, Workspace& workspace);

/// This engine solves the points that are `pending`, and gives them their final status.
std::unique_ptr<Engine> make_pivoted_engine(const Problem& problem, Workspace& workspace);

}  // namespace gpuqual::rbf
