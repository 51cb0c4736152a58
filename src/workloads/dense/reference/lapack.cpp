#include "workloads/dense/reference/lapack.hpp"

#include <cblas.h>
#include <lapacke.h>

#include <vector>

#include "workloads/dense/reference/pick.hpp"

namespace gpuqual::dense {
namespace {

CBLAS_TRANSPOSE operation(bool transposed) { return transposed ? CblasTrans : CblasNoTrans; }

/// It calls the `_work` forms, since the others refuse input that holds a NaN.
template <class Real>
class Call {
 public:
  Call(const Problem& problem, const Operands& operands, const Member<Real>& member)
      : problem_(problem),
        member_(member),
        n_(static_cast<int>(problem.n)),
        rows_(static_cast<int>(operands.x.rows)),
        columns_(static_cast<int>(operands.x.columns)),
        lda_(static_cast<int>(operands.a.ld)),
        ldb_(static_cast<int>(operands.b.ld)),
        ldx_(static_cast<int>(operands.x.ld)) {}

  [[nodiscard]] int run() const {
    if (problem_.is_lu()) return getrf();
    if (problem_.is_inverse()) return invert();
    if (problem_.is(Routine::getrs)) return getrs();
    if (problem_.is(Routine::potrf)) return potrf();
    if (problem_.is(Routine::potrs)) return potrs();
    problem_.is(Routine::gemm) ? gemm() : trsm();
    return 0;
  }

 private:
  static constexpr int layout = LAPACK_COL_MAJOR;

  [[nodiscard]] char uplo() const { return problem_.upper ? 'U' : 'L'; }

  // OpenBLAS replaces LAPACK's getrf with one that mishandles subnormal pivots. getrf2 is still LAPACK's own.
  [[nodiscard]] int getrf() const {
    const bool subnormal = problem_.data == Data::subnormal || problem_.data == Data::subnormal_example;
    const auto factor = subnormal ? pick<Real>(LAPACKE_sgetrf2_work, LAPACKE_dgetrf2_work)
                                  : pick<Real>(LAPACKE_sgetrf_work, LAPACKE_dgetrf_work);
    return factor(layout, rows_, columns_, member_.x, ldx_, member_.pivots);
  }

  [[nodiscard]] int getrs() const {
    return pick<Real>(LAPACKE_sgetrs_work, LAPACKE_dgetrs_work)(layout, problem_.transpose_a ? 'T' : 'N', n_, columns_,
                                                                member_.a, lda_, member_.pivots, member_.x, ldx_);
  }

  /// LAPACK inverts in place, and cuBLAS into another array.
  [[nodiscard]] int invert() const {
    pick<Real>(LAPACKE_slacpy_work, LAPACKE_dlacpy_work)(layout, 'A', n_, n_, member_.a, lda_, member_.x, ldx_);
    if (const int info = problem_.is(Routine::matinv) ? getrf() : 0; info != 0) return info;
    constexpr std::size_t block_size = 64;
    thread_local std::vector<Real> work;
    work.resize(problem_.n * block_size);
    return pick<Real>(LAPACKE_sgetri_work, LAPACKE_dgetri_work)(layout, n_, member_.x, ldx_, member_.pivots,
                                                                work.data(), static_cast<int>(work.size()));
  }

  [[nodiscard]] int potrf() const {
    return pick<Real>(LAPACKE_spotrf_work, LAPACKE_dpotrf_work)(layout, uplo(), n_, member_.x, ldx_);
  }

  [[nodiscard]] int potrs() const {
    return pick<Real>(LAPACKE_spotrs_work, LAPACKE_dpotrs_work)(layout, uplo(), n_, columns_, member_.a, lda_,
                                                                member_.x, ldx_);
  }

  void gemm() const {
    pick<Real>(cblas_sgemm, cblas_dgemm)(CblasColMajor, operation(problem_.transpose_a),
                                         operation(problem_.transpose_b), rows_, columns_, static_cast<int>(problem_.k),
                                         static_cast<Real>(problem_.alpha), member_.a, lda_, member_.b, ldb_,
                                         static_cast<Real>(problem_.beta), member_.x, ldx_);
  }

  void trsm() const {
    pick<Real>(cblas_strsm, cblas_dtrsm)(CblasColMajor, problem_.right ? CblasRight : CblasLeft,
                                         problem_.upper ? CblasUpper : CblasLower, operation(problem_.transpose_a),
                                         problem_.unit ? CblasUnit : CblasNonUnit, rows_, columns_,
                                         static_cast<Real>(problem_.alpha), member_.a, lda_, member_.x, ldx_);
  }

  const Problem& problem_;
  Member<Real> member_;
  int n_;
  int rows_;
  int columns_;
  int lda_;
  int ldb_;
  int ldx_;
};

}  // namespace

template <class Real>
int run_lapack(const Problem& problem, const Operands& operands, const Member<Real>& member) {
  return Call<Real>(problem, operands, member).run();
}

template int run_lapack(const Problem&, const Operands&, const Member<float>&);
template int run_lapack(const Problem&, const Operands&, const Member<double>&);

}  // namespace gpuqual::dense
