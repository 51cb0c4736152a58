#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <limits>

#include "tests/workloads/dense/fixture.hpp"
#include "tests/workloads/dense/textbook.hpp"
#include "workloads/dense/reference/member_checks.hpp"
#include "workloads/dense/reference/verify.hpp"

namespace gpuqual::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsNan;
using testing::Not;

constexpr std::array routines{"getrf", "getrs", "getri", "matinv", "gemm", "trsm", "potrf", "potrs", "xgetrf"};
constexpr float nan = std::numeric_limits<float>::quiet_NaN();

/// What is missed once `tamper` has changed one array of LAPACK's results.
template <class T>
Metrics missed_after(const std::string& id, const std::string& name, const auto& tamper) {
  Trial trial(id);
  trial.launch();
  EXPECT_THAT(trial.missed(), IsEmpty()) << id;
  tamper(trial.array<T>(name));
  return trial.missed();
}

TEST(DenseInput, ExamplesAreTheReportedMatrices) {
  EXPECT_THAT(Trial("xgetrf/f32/3/data=nan_example").array<float>("x"), ElementsAre(-1, IsNan(), 7, 2, 5, 8, 3, 6, 10));
  EXPECT_THAT(Trial("getrf/f32/2/data=subnormal_example").array<float>("x"), ElementsAre(1e-40F, 0, 0, 1));
}

TEST(DenseInput, FirstMiddleAndLastMembersAreSingularAtDifferentSteps) {
  Trial trial("getrf/f64/8/batch=5/data=singular");
  trial.launch();
  EXPECT_THAT(trial.array<int>("info"), ElementsAre(5, 0, 1, 0, 8));
}

TEST(DenseFaults, OneWrongElementOfAnyMemberFailsAndIsLocated) {
  for (const std::string routine : routines) {
    Trial trial(routine + "/f64/9/batch=1000");
    trial.launch();
    const auto x = trial.array<double>("x");
    x[x.size() / 1000 * 777 + 1] += 1e-9;
    EXPECT_THAT(trial.missed(), Contains("residual")) << routine;
    EXPECT_EQ(trial.verify().observations.at("first_wrong_member"), "777") << routine;
  }
}

TEST(DenseFaults, SkippedLastMemberFails) {
  for (const std::string routine : routines) {
    for (const auto* data : {"random", "nan"}) {
      Trial trial(routine + "/f32/9/batch=5/data=" + data);
      const auto x = trial.array<float>("x");
      const auto last = x.last(x.size() / 5);
      const std::vector before(last.begin(), last.end());
      trial.launch();
      std::ranges::copy(before, last.begin());
      if (routine == "potrf") trial.array<int>("info").back() = 0;
      EXPECT_THAT(trial.missed(), Not(IsEmpty())) << routine << ' ' << data;
    }
  }
}

TEST(DenseFaults, NanInfinityAndHugeValuesFail) {
  for (const std::string routine : routines) {
    for (const double value : {double{nan}, std::numeric_limits<double>::infinity(), 1e308}) {
      EXPECT_EQ(missed_after<double>(routine + "/f64/9", "x", [&](auto x) { x.back() = value; }),
                Metrics{"not_finite"});
    }
  }
}

TEST(DenseFaults, WrongPivotsFail) {
  const std::string id = "getrf/f32/9/batch=3";
  for (const int pivot : {-1, 0, 8, 10}) {
    EXPECT_EQ(missed_after<int>(id, "pivots", [&](auto p) { p.back() = pivot; }), Metrics{"bad_pivots"}) << pivot;
  }
  EXPECT_THAT(missed_after<int>(id, "pivots", [](auto p) { p[0] = p[0] % 9 + 1; }), Contains("ratio"));
  EXPECT_EQ(missed_after<std::int64_t>("xgetrf/f32/9", "pivots", [](auto p) { p[0] += std::int64_t{1} << 32U; }),
            Metrics{"bad_pivots"});
}

TEST(DenseFaults, EliminationWithoutPivotingFails) {
  Trial trial("getrf/f32/9");
  eliminate(trial.array<float>("x").data(), 9, trial.array<int>("pivots").data(), false, unrounded);
  trial.array<int>("info")[0] = 0;
  EXPECT_EQ(trial.missed(), Metrics{"bad_pivots"});
}

TEST(DenseFaults, WrongInfoFails) {
  // Member 0 breaks down at step 5, and member 1 is sound.
  const std::vector<std::pair<std::size_t, int>> lies{{0, 0}, {0, 4}, {0, 6}, {0, -1}, {1, 9}, {1, -1}};
  for (const std::string routine : {"getrf", "getri", "matinv", "potrf", "xgetrf"}) {
    for (const auto& lie : lies) {
      EXPECT_EQ(missed_after<int>(routine + "/f32/9/batch=5/data=singular", "info",
                                  [&](auto info) { info[lie.first] = lie.second; }),
                (lie.first == 0 ? Metrics{"wrong_info"} : Metrics{"wrong_info", "bystanders"}))
          << routine;
    }
  }
  EXPECT_EQ(missed_after<int>("potrs/f32/9", "info", [](auto info) { info[0] = -1; }), Metrics{"wrong_info"});
}

TEST(DenseFaults, SpoiltNeighbourOfASingularMemberHasASymptomOfItsOwn) {
  EXPECT_EQ(missed_after<float>("potrf/f32/9/batch=5/data=singular", "x", [](auto x) { x[81] = nan; }),
            (Metrics{"not_finite", "bystanders"}));
}

TEST(DenseFaults, OverwrittenPaddingFails) {
  for (const std::string routine : routines) {
    for (const float value : {0.0F, nan}) {
      EXPECT_EQ(missed_after<float>(routine + "/f32/9/batch=3/pad=2", "x", [&](auto x) { x.back() = value; }),
                Metrics{"overwritten"});
    }
  }
}

TEST(DenseFaults, CholeskyMayUseTheOtherTriangleButMustKeepItsFactor) {
  EXPECT_THAT(missed_after<float>("potrf/f32/9", "x", [](auto x) { x[9] = 1; }), IsEmpty());
  EXPECT_THAT(missed_after<float>("potrs/f32/9", "a", [](auto a) { a[9] = 1; }), IsEmpty());
  EXPECT_EQ(missed_after<float>("potrs/f32/9", "a", [](auto a) { a[1] = 1; }), Metrics{"overwritten"});
}

TEST(DenseFaults, ResultsInALowerPrecisionFail) {
  const auto as_tf32 = [](auto x) { std::ranges::transform(x, x.begin(), to_tf32); };
  const auto as_f32 = [](auto x) {
    std::ranges::transform(x, x.begin(), [](double v) { return static_cast<float>(v); });
  };
  for (const std::string routine : routines) {
    for (const auto* size : {"2/batch=5", "32", "300"}) {
      EXPECT_THAT(missed_after<float>(routine + "/f32/" + size, "x", as_tf32), Contains("residual")) << routine << size;
    }
    const auto missed = missed_after<double>(routine + "/f64/32", "x", as_f32);
    EXPECT_THAT(missed, testing::IsSupersetOf({"ratio", "residual"})) << routine;
    EXPECT_EQ(missed.contains("lapack"), routine != "gemm") << routine;
  }
}

Metrics missed_by_textbook(const std::string& routine, int n, Rounding factor) {
  Trial trial(routine + "/f32/" + std::to_string(n));
  float* x = trial.array<float>("x").data();
  if (routine == "getrf") eliminate(x, n, trial.array<int>("pivots").data(), true, factor);
  if (routine == "potrf") cholesky(x, n, factor);
  if (routine == "trsm") {
    substitute(trial.array<float>("a").data(), n, x, factor);
  } else {
    trial.array<int>("info")[0] = 0;
  }
  return trial.missed();
}

TEST(DenseFaults, Tf32InTheUpdatesAloneFailsWhereTheSameStepsInF32Pass) {
  for (const auto* routine : {"getrf", "potrf", "trsm"}) {
    for (const int n : {16, 64, 300}) {
      EXPECT_THAT(missed_by_textbook(routine, n, unrounded), IsEmpty()) << routine << n;
      EXPECT_THAT(missed_by_textbook(routine, n, to_tf32), Contains("residual")) << routine << n;
    }
  }
}

TEST(DenseFaults, GaussJordanIsNoFault) {
  for (const auto& [n, batch] : {std::pair{2, 50000}, {5, 20000}, {32, 300}}) {
    Trial trial("matinv/f32/" + std::to_string(n) + "/batch=" + std::to_string(batch));
    float* x = trial.array<float>("x").data();
    std::ranges::copy(trial.array<float>("a"), x);
    for (int& info : trial.array<int>("info")) info = gauss_jordan(std::exchange(x, x + std::ptrdiff_t{n} * n), n);
    EXPECT_THAT(trial.missed(), IsEmpty()) << n;
  }
}

TEST(DenseFaults, LostNanMissesOneCheck) {
  const auto lose = [](auto x) { std::ranges::replace_if(x, [](float v) { return std::isnan(v); }, 0.5F); };
  EXPECT_EQ(missed_after<float>("xgetrf/f32/3/data=nan_example", "x", lose), Metrics{"nan_lost"});
  for (const std::string routine : {"getrf", "getrs", "getri", "matinv", "gemm", "trsm", "potrs"}) {
    EXPECT_EQ(missed_after<float>(routine + "/f32/9/batch=5/data=nan", "x", lose), Metrics{"nan_lost"}) << routine;
  }
}

TEST(DenseFaults, NanFromASubnormalPivotMissesOneCheck) {
  EXPECT_EQ(missed_after<float>("getrf/f32/2/data=subnormal_example", "x", [](auto x) { x[1] = x[3] = nan; }),
            Metrics{"not_finite"});
}

TEST(DenseFaults, FlushingSubnormalsToZeroFails) {
  const auto flush = [](auto x) {
    std::ranges::replace_if(x, [](auto v) { return std::fpclassify(v) == FP_SUBNORMAL; }, 0.0F);
  };
  for (const std::string routine : {"getrf", "getrs", "gemm", "trsm", "potrs"}) {
    EXPECT_THAT(missed_after<float>(routine + "/f32/17/data=subnormal", "x", flush), Contains("residual")) << routine;
    EXPECT_THAT(missed_after<double>(routine + "/f64/17/data=subnormal", "x", flush), Contains("residual")) << routine;
  }
}

TEST(DenseFaults, RandomMemberThatIsSingularMayBeReported) {
  for (const auto routine : {dense::Routine::getrf, dense::Routine::matinv}) {
    const dense::Problem problem{.routine = routine, .batch = std::uint64_t{1} << 30U};
    const auto operands = problem.operands(Trial::seed);
    const auto& input = problem.is_lu() ? operands.x : operands.a;
    std::uint64_t member = 0;
    while (noise<float>(input.seed, member) != 0) ++member;
    const float x = 0;
    const int pivot = 1;
    const dense::Outputs outputs{
        .x = reinterpret_cast<const std::byte*>(&x), .pivots = reinterpret_cast<const std::byte*>(&pivot), .info = 1};
    dense::Judge judge(problem, Trial::seed);
    EXPECT_TRUE(judge.judge(member, outputs).within_limits());
    EXPECT_FALSE(judge.judge(member + 1, outputs).within_limits());
  }
}

TEST(DenseVerify, EveryMemberIsJudgedWhateverTheChunk) {
  Trial trial("getrf/f32/4/batch=23");
  trial.launch();
  const dense::Problem problem{.n = 4, .m = 4, .k = 4, .batch = 23};
  const dense::Arrays arrays{.x = trial.buffer("x"), .pivots = trial.buffer("pivots"), .info = trial.buffer("info")};
  for (const std::uint64_t chunk_bytes : {1U, 200U, 500U, 1U << 20U}) {
    EXPECT_THAT(missed_by(dense::verify(problem, arrays, Trial::seed, chunk_bytes)), IsEmpty());
  }
  std::ranges::fill(trial.array<int>("info"), -1);
  EXPECT_THAT(dense::verify(problem, arrays, Trial::seed, 500).checks,
              Contains(testing::FieldsAre("wrong_info", 23, 0, 0)));
}

}  // namespace
}  // namespace gpuqual::test
