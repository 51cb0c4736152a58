#include <vector>

#include "gpuqual/cublas.hpp"
#include "gpuqual/cuda.hpp"
#include "gpuqual/cusolver.hpp"
#include "workloads/common/kernels/gpu_limits.hpp"
#include "workloads/rbf/kernels/engine.hpp"
#include "workloads/rbf/kernels/launchers.hpp"

namespace gpuqual::rbf {
namespace {

/// The arrays that a vendor library needs for each point.
struct Needs {
  int order = 0;
  int matrices = 1;
  int sides = 1;

  [[nodiscard]] std::size_t side_doubles() const { return static_cast<std::size_t>(order); }
  [[nodiscard]] std::size_t matrix_doubles() const { return side_doubles() * side_doubles(); }

  /// The total includes a pointer to each matrix, two pointers for each right-hand side, the pivots and two infos.
  [[nodiscard]] std::size_t bytes() const {
    return static_cast<std::size_t>(matrices) * (matrix_doubles() + 1) * sizeof(double) +
           static_cast<std::size_t>(sides) * (side_doubles() + 2) * sizeof(double) + (side_doubles() + 2) * sizeof(int);
  }

  /// The time per point of the slowest library call.
  [[nodiscard]] double h100_ns() const {
    const double n = order;
    return 10.0 * sides + matrices * (0.05 * n * n + 4e-4 * n * n * n);
  }
};

/// Works through a batch in pieces: it assembles as many points as the workspace holds, and passes them to a library.
class VendorEngine : public Engine {
 public:
  VendorEngine(const Problem& problem, const Needs& needs, Workspace& workspace)
      : needs_(needs),
        workspace_(workspace),
        capacity_(workspace.items_within(1, needs.bytes(),
                                         std::min(problem.points, items_per_launch(current_gpu(), needs.h100_ns())),
                                         "one point's matrix")),
        arrays_{.matrices = take_matrices(),
                .sides = workspace.take<double>(side_count() * needs.side_doubles()),
                .info = workspace.take<int>(capacity_)},
        matrices_(point_to(arrays_.matrices, needs.matrix_doubles(), capacity_)),
        sides_(point_to(arrays_.sides, needs.side_doubles(), side_count())) {}

  void solve(const Batch& batch, cudaStream_t stream) final {
    for_each_piece(batch.count, capacity_, [&](std::uint64_t first, std::uint64_t count) {
      solve_piece(batch.slice(first, count), static_cast<int>(count), stream);
    });
  }

 protected:
  virtual void solve_piece(const Batch& batch, int count, cudaStream_t stream) = 0;

  [[nodiscard]] std::size_t side_count() const { return capacity_ * static_cast<std::size_t>(needs_.sides); }
  double* take_matrices() { return workspace_.take<double>(capacity_ * needs_.matrix_doubles()); }

  /// Makes a device array of `count` pointers to consecutive arrays from `first`. Each pointer appears `repeats` times.
  double** point_to(double* first, std::size_t stride, std::size_t count, std::size_t repeats = 1) {
    std::vector<double*> pointers(count);
    for (std::size_t index = 0; index < count; ++index) pointers[index] = first + index / repeats * stride;
    auto* copy = workspace_.take<double*>(count);
    check(cudaMemcpy(copy, pointers.data(), count * sizeof(double*), cudaMemcpyHostToDevice), "copying pointers");
    // A copy from pageable memory may still be under way, and a non-blocking stream would not wait for it.
    check(cudaStreamSynchronize(nullptr), "copying pointers");
    return copy;
  }

  Needs needs_;
  Workspace& workspace_;
  std::size_t capacity_;
  VendorArrays arrays_;
  double** matrices_;
  double** sides_;
};

class CublasEngine : public VendorEngine {
 public:
  CublasEngine(const Problem& problem, int matrices, Workspace& workspace)
      : VendorEngine(problem, {.order = System(problem).order(), .matrices = matrices}, workspace),
        pivots_(workspace.take<int>(capacity_ * needs_.side_doubles())) {}

 protected:
  void factor(const Batch& batch, int count, cudaStream_t stream) {
    check(assemble_full(batch, arrays_, stream), "assembling the matrices");
    handle_.use(stream);
    check(cublas().dgetrf_batched(handle_.get(), needs_.order, matrices_, needs_.order, pivots_, arrays_.info, count),
          "cublasDgetrfBatched");
  }

  CublasHandle handle_;
  int* pivots_;
};

class LuEngine final : public CublasEngine {
 public:
  LuEngine(const Problem& problem, Workspace& workspace) : CublasEngine(problem, 1, workspace) {}

 private:
  void solve_piece(const Batch& batch, int count, cudaStream_t stream) override {
    const int n = needs_.order;
    int bad_argument = 0;  // The returned status reports this too.
    factor(batch, count, stream);
    check(cublas().dgetrs_batched(handle_.get(), CUBLAS_OP_N, n, 1, matrices_, n, pivots_, sides_, n, &bad_argument,
                                  count),
          "cublasDgetrsBatched");
    check(finish_lu(batch, arrays_, stream), "collecting the weights");
  }
};

class InverseEngine final : public CublasEngine {
 public:
  InverseEngine(const Problem& problem, Workspace& workspace)
      : CublasEngine(problem, 2, workspace),
        inverses_(take_matrices()),
        inverse_pointers_(point_to(inverses_, needs_.matrix_doubles(), capacity_)) {}

 private:
  void solve_piece(const Batch& batch, int count, cudaStream_t stream) override {
    const int n = needs_.order;
    factor(batch, count, stream);
    check(cublas().dgetri_batched(handle_.get(), n, matrices_, n, pivots_, inverse_pointers_, n, arrays_.info, count),
          "cublasDgetriBatched");
    check(finish_inverse(batch, arrays_, inverses_, stream), "multiplying by the inverses");
  }

  double* inverses_;
  double** inverse_pointers_;
};

class CholeskyEngine final : public VendorEngine {
 public:
  CholeskyEngine(const Problem& problem, Workspace& workspace)
      : VendorEngine(problem, {.order = System(problem).definite(), .sides = System(problem).border() + 1}, workspace),
        matrix_of_side_(
            point_to(arrays_.matrices, needs_.matrix_doubles(), side_count(), static_cast<std::size_t>(needs_.sides))),
        bad_argument_(workspace.take<int>(1)) {}

 private:
  // The batched solve takes one right-hand side per matrix, so each right-hand side is its own member of the batch.
  void solve_piece(const Batch& batch, int count, cudaStream_t stream) override {
    constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
    const int n = needs_.order;
    check(assemble_reduced(batch, arrays_, stream), "assembling the matrices");
    handle_.use(stream);
    if (n > 0) {
      check(cusolver().dpotrf_batched(handle_.get(), lower, n, matrices_, n, arrays_.info, count),
            "cusolverDnDpotrfBatched");
      check(cusolver().dpotrs_batched(handle_.get(), lower, n, 1, matrix_of_side_, n, sides_, n, bad_argument_,
                                      count * needs_.sides),
            "cusolverDnDpotrsBatched");
    }
    check(finish_cholesky(batch, arrays_, stream), "collecting the weights");
  }

  CusolverHandle handle_;
  double** matrix_of_side_;
  int* bad_argument_;
};

}  // namespace

std::unique_ptr<Engine> make_lu_engine(const Problem& problem, Workspace& workspace) {
  return std::make_unique<LuEngine>(problem, workspace);
}

std::unique_ptr<Engine> make_inverse_engine(const Problem& problem, Workspace& workspace) {
  return std::make_unique<InverseEngine>(problem, workspace);
}

std::unique_ptr<Engine> make_cholesky_engine(const Problem& problem, Workspace& workspace) {
  return std::make_unique<CholeskyEngine>(problem, workspace);
}

}  // namespace gpuqual::rbf
