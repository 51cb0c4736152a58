#include <gmock/gmock.h>

#include <limits>

#include "tests/workloads/dense/fixture.hpp"
#include "workloads/dense/cases/calls.hpp"
#include "workloads/dense/cases/routines/potrf.hpp"

namespace gpuqual::dense {
namespace {

/// A routine that is unlike those of the table: it has a second result, no pivots, and only one element type.
struct Eigenvalues : Routine {
  using Types = TypeList<double>;

  void define(CaseId& /*id*/) override {
    add(A, Role::input, Pattern::definite, n, n);
    add(X, Role::output, Pattern::general, n, n);
    add(Y, Role::output, Pattern::general, n, 1);
    info = Info::per_member;
    compared_with_lapack = false;
    flops = 9 * product(n, n, n);
  }

  template <class T>
  [[nodiscard]] int lapack(const Addresses& on) const {
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'L', rows(A), rows(A), on.at<T>(A), ld(A), on.at<T>(X), ld(X));
    return LAPACKE_dsyev(LAPACK_COL_MAJOR, 'V', 'L', rows(X), on.at<T>(X), ld(X), on.at<T>(Y));
  }

  template <class T>
  void vendor(const GpuCall& /*on*/) const {}

  // A X = X diag(Y)
  Errors measure(Equation& e) const override {
    e.load(A, e.right);
    e.left.assign(n, n, [&](std::size_t i, std::size_t j) { return e.right(std::max(i, j), std::min(i, j)); });
    e.right = e.results[X];
    e.target.assign(n, n, [&](std::size_t i, std::size_t j) { return e.right(i, j) * e.results[Y](j, 0); });
    e.subtract(e.left, e.right);
    return {.ratio = e.factorisation_ratio(), .residual = e.worst_column()};
  }
};

test::Metrics failed_after_writing(std::size_t index, double value) {
  CaseId id("dense/f64/3/batch=4/pad=1");
  test::CpuCase cpu(make_lapack_case(make_routine<Eigenvalues>(id), {.on_gpu = false}));
  cpu.launch();
  EXPECT_THAT(cpu.failed(), testing::IsEmpty());
  cpu.array<double>("y")[index] = value;
  return cpu.failed();
}

TEST(DenseNewRoutine, ItsSecondResultGetsEveryCheck) {
  EXPECT_EQ(failed_after_writing(14, 9), (test::Metrics{"ratio", "residual"}));
  EXPECT_EQ(failed_after_writing(14, std::numeric_limits<double>::quiet_NaN()), test::Metrics{"not_finite"});
  EXPECT_EQ(failed_after_writing(15, 0), test::Metrics{"overwritten"});
}

TEST(DenseNewRoutine, AWriteToTheUnusedTriangleOfAResultFails) {
  struct StrictPotrf : Potrf {
    void define(CaseId& id) override {
      Potrf::define(id);
      operands[X].other_triangle_is_scratch = false;
    }
  };
  CaseId id("dense/f64/3");
  test::CpuCase cpu(make_lapack_case(make_routine<StrictPotrf>(id), {.on_gpu = false}));
  cpu.launch();
  EXPECT_THAT(cpu.failed(), testing::IsEmpty());
  cpu.array<double>("x")[3] = 7;
  EXPECT_EQ(cpu.failed(), test::Metrics{"overwritten"});
}

TEST(DenseNewRoutine, TakesOnlyItsOwnElementTypes) {
  CaseId id("dense/f32/3");
  EXPECT_THROW(make_routine<Eigenvalues>(id), UsageError);
}

}  // namespace
}  // namespace gpuqual::dense
