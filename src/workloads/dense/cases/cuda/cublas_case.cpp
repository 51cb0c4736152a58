#include <memory>
#include <string>

#include "gpuqual/cublas.hpp"
#include "workloads/dense/cases/cuda/device_case.hpp"
#include "workloads/dense/reference/pick.hpp"

namespace gpuqual::dense {
namespace {

cublasOperation_t operation(bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }

/// The handle keeps its default math mode, which is what a user gets.
template <class Real>
class CublasCase final : public DeviceCase {
 public:
  using DeviceCase::DeviceCase;

  Plan plan(Stream stream) override {
    handle_ = std::make_unique<CublasHandle>();
    handle_->use(stream);
    return {};
  }

  void launch(Stream stream) override {
    handle_->use(stream);
    const auto on = arguments<Real>();
    if (problem().is(Routine::getrf)) getrf(on);
    if (problem().is(Routine::getrs)) getrs(on);
    if (problem().is(Routine::getri)) getri(on);
    if (problem().is(Routine::matinv)) matinv(on);
    if (problem().is(Routine::trsm)) trsm(on);
    if (problem().is(Routine::gemm)) problem().strided ? gemm_strided(on) : gemm(on);
  }

  void release() override { handle_.reset(); }

 private:
  using On = Arguments<Real>;

  void getrf(const On& on) const {
    const auto call = pick<Real>(cublas().sgetrf_batched, cublas().dgetrf_batched);
    check(call(handle_->get(), on.n, on.x, on.ldx, on.pivots, on.info, on.batch), "getrfBatched");
  }

  void getrs(const On& on) const {
    const auto call = pick<Real>(cublas().sgetrs_batched, cublas().dgetrs_batched);
    int info = 0;  // This one is on the host, and reports only bad arguments.
    check(call(handle_->get(), operation(problem().transpose_a), on.n, on.columns, on.a, on.lda, on.pivots, on.x,
               on.ldx, &info, on.batch),
          "getrsBatched");
    if (info != 0) throw Error("getrsBatched returned success, but set info to " + std::to_string(info));
  }

  void getri(const On& on) const {
    const auto call = pick<Real>(cublas().sgetri_batched, cublas().dgetri_batched);
    check(call(handle_->get(), on.n, on.a, on.lda, on.pivots, on.x, on.ldx, on.info, on.batch), "getriBatched");
  }

  void matinv(const On& on) const {
    const auto call = pick<Real>(cublas().smatinv_batched, cublas().dmatinv_batched);
    check(call(handle_->get(), on.n, on.a, on.lda, on.x, on.ldx, on.info, on.batch), "matinvBatched");
  }

  void trsm(const On& on) const {
    const auto call = pick<Real>(cublas().strsm_batched, cublas().dtrsm_batched);
    check(call(handle_->get(), problem().right ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT, on.uplo,
               operation(problem().transpose_a), problem().unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, on.rows,
               on.columns, &alpha_, on.a, on.lda, on.x, on.ldx, on.batch),
          "trsmBatched");
  }

  void gemm(const On& on) const {
    const auto call = pick<Real>(cublas().sgemm_batched, cublas().dgemm_batched);
    check(call(handle_->get(), operation(problem().transpose_a), operation(problem().transpose_b), on.rows, on.columns,
               static_cast<int>(problem().k), &alpha_, on.a, on.lda, on.b, on.ldb, &beta_, on.x, on.ldx, on.batch),
          "gemmBatched");
  }

  void gemm_strided(const On& on) const {
    const auto call = pick<Real>(cublas().sgemm_strided_batched, cublas().dgemm_strided_batched);
    const auto stride = [](const Operand& operand) { return static_cast<long long>(operand.stride()); };
    check(call(handle_->get(), operation(problem().transpose_a), operation(problem().transpose_b), on.rows, on.columns,
               static_cast<int>(problem().k), &alpha_, address_of<Real>(arrays().a), on.lda, stride(operands().a),
               address_of<Real>(arrays().b), on.ldb, stride(operands().b), &beta_, address_of<Real>(arrays().x), on.ldx,
               stride(operands().x), on.batch),
          "gemmStridedBatched");
  }

  std::unique_ptr<CublasHandle> handle_;
  Real alpha_ = static_cast<Real>(problem().alpha);
  Real beta_ = static_cast<Real>(problem().beta);
};

}  // namespace

std::unique_ptr<Case> make_cublas_case(const Problem& problem, const Description& description) {
  return make_in_precision<CublasCase>(problem, description);
}

}  // namespace gpuqual::dense
