#include <limits>

#include "gpuqual/cuda.hpp"
#include "workloads/common/kernels/host/arguments.hpp"
#include "workloads/rbf/kernels/engine.hpp"

namespace gpuqual::rbf {
namespace {

class LeaveAllPending final : public Engine {
 public:
  void solve(const Batch& batch, cudaStream_t stream) override {
    check(cudaMemsetAsync(batch.stencils.status, static_cast<int>(pending), batch.count, stream), "marking the points");
  }
};

std::unique_ptr<Engine> make_method(const Problem& problem, Workspace& workspace) {
  switch (problem.method) {
    case Method::fused:
      return make_fused_engine(problem, workspace);
    case Method::cublas:
      return make_lu_engine(problem, workspace);
    case Method::inverse:
      return make_inverse_engine(problem, workspace);
    case Method::cusolver:
      return make_cholesky_engine(problem, workspace);
    case Method::pivoted:
      return std::make_unique<LeaveAllPending>();
  }
  throw UsageError("the problem's method is not one of Method's");
}

Problem with_most_points(Problem problem) {
  if (problem.points == 0) problem.points = std::numeric_limits<std::uint64_t>::max();
  return problem;
}

}  // namespace

struct Solver::State {
  explicit State(const Problem& problem)
      : system(problem),
        workspace(problem.budget_bytes),
        fallback(make_pivoted_engine(problem, workspace)),
        method(make_method(problem, workspace)) {}

  System system;
  Workspace workspace;
  std::unique_ptr<Engine> fallback;
  std::unique_ptr<Engine> method;
};

Solver::Solver(const Problem& problem) : state_(std::make_unique<State>(with_most_points(validated(problem)))) {}

Solver::~Solver() = default;

std::size_t Solver::workspace_bytes() const { return state_->workspace.used_bytes(); }

void Solver::solve(const double* nodes, const double* points, std::uint64_t count, const Stencils& stencils,
                   cudaStream_t stream) {
  if (count == 0) return;
  require_array(nodes, "nodes");
  require_array(points, "points");
  require_array(stencils.neighbours, "neighbours");
  require_array(stencils.weights, "weights");
  require_array(stencils.status, "statuses");
  const Batch batch{.system = state_->system, .nodes = nodes, .points = points, .count = count, .stencils = stencils};
  state_->method->solve(batch, stream);
  state_->fallback->solve(batch, stream);
}

}  // namespace gpuqual::rbf
