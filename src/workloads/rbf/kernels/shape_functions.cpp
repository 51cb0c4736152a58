#include "gpuqual/rbf.hpp"
#include "workloads/common/kernels/gpu_limits.hpp"
#include "workloads/common/kernels/host/arguments.hpp"
#include "workloads/common/kernels/workspace.hpp"

namespace gpuqual::rbf {
namespace {

Problem with_less_budget(Problem problem, std::size_t spent_bytes) {
  problem.budget_bytes -= spent_bytes;
  return problem;
}

/// Device arrays for the stencils of as many points as fit in half of a problem's budget.
struct Chunk {
  explicit Chunk(const Problem& problem) : workspace(problem.budget_bytes) {
    const auto k = static_cast<std::size_t>(problem.neighbours);
    const auto terms = static_cast<std::size_t>(polynomial_terms(problem));
    const auto point_bytes = k * sizeof(std::int32_t) + (k + terms) * sizeof(double) + sizeof(Status);
    points = workspace.items_within(2, point_bytes, problem.points, "one point's stencil");
    stencils = {.neighbours = workspace.take<std::int32_t>(points * k),
                .weights = workspace.take<double>(points * k),
                .status = workspace.take<Status>(points),
                .multipliers = workspace.take<double>(points * terms)};
  }

  /// Returns the solver's problem: one chunk of points, and the rest of the budget.
  [[nodiscard]] Problem share_of(Problem problem) const {
    problem.points = points;
    problem.budget_bytes = workspace.left_bytes();
    return problem;
  }

  Workspace workspace;
  std::uint64_t points = 0;
  Stencils stencils;
};

}  // namespace

ShapeFunctions::ShapeFunctions(const Problem& problem)
    : points_(problem.points), search_(problem), solver_(with_less_budget(problem, search_.workspace_bytes())) {}

std::size_t ShapeFunctions::workspace_bytes() const { return search_.workspace_bytes() + solver_.workspace_bytes(); }

void ShapeFunctions::compute(const double* nodes, const double* points, const Stencils& stencils, CUstream_st* stream) {
  search_.index(nodes, stream);
  search_.find(points, points_, stencils.neighbours, stream);
  solver_.solve(nodes, points, points_, stencils, stream);
}

struct StreamedShapeFunctions::State {
  explicit State(const Problem& whole)
      : problem(whole),
        search(whole),
        chunk(with_less_budget(whole, search.workspace_bytes())),
        solver(chunk.share_of(whole)) {}

  Problem problem;
  Search search;
  Chunk chunk;
  Solver solver;
};

StreamedShapeFunctions::StreamedShapeFunctions(const Problem& problem) : state_(std::make_unique<State>(problem)) {}

StreamedShapeFunctions::~StreamedShapeFunctions() = default;

std::size_t StreamedShapeFunctions::workspace_bytes() const {
  return state_->search.workspace_bytes() + state_->chunk.workspace.used_bytes() + state_->solver.workspace_bytes();
}

std::uint64_t StreamedShapeFunctions::chunk_points() const { return state_->chunk.points; }

void StreamedShapeFunctions::compute(const double* nodes, const double* points, const Consumer& consume,
                                     CUstream_st* stream) {
  if (!consume) throw UsageError("the consumer of the stencils is empty");
  const auto& stencils = state_->chunk.stencils;
  state_->search.index(nodes, stream);
  for_each_piece(state_->problem.points, chunk_points(), [&](std::uint64_t first, std::uint64_t count) {
    const double* own = points + first * static_cast<std::uint64_t>(state_->problem.dimensions);
    state_->search.find(own, count, stencils.neighbours, stream);
    state_->solver.solve(nodes, own, count, stencils, stream);
    consume(first, count, stencils);
  });
}

}  // namespace gpuqual::rbf
