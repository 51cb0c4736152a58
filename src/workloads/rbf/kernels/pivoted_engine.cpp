#include "gpuqual/cuda.hpp"
#include "workloads/common/kernels/gpu_limits.hpp"
#include "workloads/rbf/kernels/engine.hpp"
#include "workloads/rbf/kernels/launchers.hpp"

namespace gpuqual::rbf {
namespace {

/// The bytes of matrices that fit in an H100's L2 cache.
constexpr std::size_t cached_bytes = std::size_t{32} << 20U;

/// The time that one block takes on a busy GPU. Small systems have small blocks, several to a multiprocessor.
double h100_ns_per_point(double order, bool cached) {
  const double ns_per_update = cached ? 0.2 : 0.65;
  return 8000 + 1200 * order + (order <= small_pivoted_order ? 1.3 : ns_per_update) * order * order * order;
}

class PivotedEngine final : public Engine {
 public:
  PivotedEngine(const Problem& problem, Workspace& workspace) {
    const auto gpu = current_gpu();
    const int order = System(problem).order();
    const auto doubles = static_cast<std::size_t>(order) * static_cast<std::size_t>(order + 1);
    const auto bytes = doubles * sizeof(double);
    auto wanted = std::min(std::uint64_t{gpu.multiprocessors} * (order <= small_pivoted_order ? 8 : 2), problem.points);
    // As a fallback this engine is nearly always idle, so it leaves most of the budget to the main method.
    const bool is_fallback = problem.method != Method::pivoted;
    if (is_fallback) wanted = std::min(wanted, cached_bytes / bytes);
    const auto blocks = workspace.items_within(is_fallback ? 8 : 1, bytes, wanted, "pivoting");
    plan_ = {.blocks = static_cast<unsigned>(blocks),
             .matrices = workspace.take<double>(doubles * blocks),
             .success = is_fallback ? Status::solved_again : Status::solved};
    points_per_launch_ = blocks * items_per_launch(gpu, h100_ns_per_point(order, blocks * bytes <= cached_bytes));
  }

  void solve(const Batch& batch, cudaStream_t stream) override {
    for_each_piece(batch.count, points_per_launch_, [&](std::uint64_t first, std::uint64_t count) {
      check(solve_pending(batch.slice(first, count), plan_, stream), "launching the pivoted kernel");
    });
  }

 private:
  PivotedPlan plan_;
  std::uint64_t points_per_launch_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_pivoted_engine(const Problem& problem, Workspace& workspace) {
  return std::make_unique<PivotedEngine>(problem, workspace);
}

}  // namespace gpuqual::rbf
