#include <gmock/gmock.h>
#include <lapacke.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "tests/workloads/rbf/fixture.hpp"
#include "workloads/rbf/kernels/rules.hpp"
#include "workloads/rbf/reference/tolerances.hpp"

namespace gpuqual::rbf::testbed {
namespace {

using testing::Contains;
using testing::IsEmpty;
using Vector = std::vector<double>;

constexpr auto poison = std::bit_cast<double>(~std::uint64_t{0});

/// Returns a problem that is well enough conditioned for every check to apply.
SolvedProblem coarse(Problem problem = {.neighbours = 20}, Layout layout = Layout::jittered, bool at_nodes = false) {
  return {{.sides = {10, 10, 10}, .points = 300, .layout = layout, .at_nodes = at_nodes}, problem};
}

/// Returns a problem whose matrices are those of 200 nodes per axis, scaled by ten.
SolvedProblem ill_conditioned(Method method = Method::fused) {
  return {{.sides = {20, 20, 20}, .points = 300}, {.shape = 1, .method = method}};
}

Vector right_side(SolvedProblem& sample, std::size_t row, const Point& centre) {
  Vector values;
  for (const auto node : sample.neighbours_of(row)) {
    values.push_back(std::sqrt(squared_distance(sample.dataset.nodes().at(node), centre) + sample.problem.shape));
  }
  return values;
}

Vector right_side(SolvedProblem& sample, std::size_t row) { return right_side(sample, row, sample.dataset.point(row)); }

Vector matrix(SolvedProblem& sample, std::size_t row) {
  Vector entries;
  for (const auto node : sample.neighbours_of(row)) {
    std::ranges::copy(right_side(sample, row, sample.dataset.nodes().at(node)), std::back_inserter(entries));
  }
  return entries;
}

/// `sides` has `columns` right-hand sides.
Vector solved(Vector entries, Vector sides, int columns = 1) {
  const int n = static_cast<int>(sides.size()) / columns;
  std::vector<int> pivots(sides.size());
  LAPACKE_dgesv(LAPACK_COL_MAJOR, n, columns, entries.data(), n, pivots.data(), sides.data(), n);
  return sides;
}

Vector product(const Vector& entries, const Vector& vector) {
  Vector result(vector.size());
  for (std::size_t at = 0; at < entries.size(); ++at) {
    result[at % vector.size()] += entries[at] * vector[at / vector.size()];
  }
  return result;
}

template <class Solve>
void replace_weights(SolvedProblem& sample, const Solve& solve) {
  for (std::size_t row = 0; row < sample.problem.points; ++row) {
    std::ranges::copy(solve(row), sample.weights_of(row).begin());
  }
}

void solve_by_inverse(SolvedProblem& sample) {
  Vector identity(sample.k() * sample.k());
  for (std::size_t j = 0; j < sample.k(); ++j) identity[j * sample.k() + j] = 1;
  replace_weights(sample, [&](std::size_t row) {
    return product(solved(matrix(sample, row), identity, sample.problem.neighbours), right_side(sample, row));
  });
}

TEST(RbfChecks, AnotherCorrectSolverPasses) {
  auto sample = coarse();
  replace_weights(sample, [&](std::size_t row) { return solved(matrix(sample, row), right_side(sample, row)); });
  const auto verification = sample.verification();
  EXPECT_THAT(failures(verification), IsEmpty());
  EXPECT_EQ(verification.observations.at("solved"), "300");
  EXPECT_EQ(verification.observations.at("weights_compared"), "300");
}

TEST(RbfChecks, MatricesThatOverlapFailTheResidual) {
  auto sample = coarse();
  const auto k = sample.k();
  Vector shared(sample.problem.points * k * k);
  for (std::size_t row = 0; row < sample.problem.points; ++row)
    std::ranges::copy(matrix(sample, row), &shared[row * k]);
  replace_weights(sample, [&](std::size_t row) {
    return solved({&shared[row * k], &shared[row * k + k * k]}, right_side(sample, row));
  });
  EXPECT_THAT(failures(sample), testing::IsSupersetOf({"backward_error", "residual"}));
}

TEST(RbfChecks, OneSharedStencilFailsOnlyTheNeighbours) {
  auto sample = coarse();
  for (std::size_t row = 1; row < sample.problem.points; ++row) {
    std::ranges::copy(sample.neighbours_of(0), sample.neighbours_of(row).begin());
  }
  sample.solve();
  EXPECT_EQ(failures(sample), Metrics{"wrong_neighbours"});
}

TEST(RbfChecks, AnElementwiseReciprocalFailsEvenAnInversesBound) {
  auto sample = coarse({.neighbours = 20, .method = Method::inverse});
  replace_weights(sample, [&](std::size_t row) {
    auto entries = matrix(sample, row);
    for (auto& entry : entries) entry = 1 / entry;
    return product(entries, right_side(sample, row));
  });
  EXPECT_EQ(failures(sample), (Metrics{"inverse_error", "residual", "weight_error"}));
}

TEST(RbfChecks, CountsPerAxisMistakenForTotalsFail) {
  auto few_points = coarse();
  std::fill(few_points.weights.begin() + 10L * few_points.problem.neighbours, few_points.weights.end(), poison);
  std::fill(few_points.status.begin() + 10, few_points.status.end(), std::bit_cast<Status>(std::uint8_t{0xff}));
  const auto verification = few_points.verification();
  EXPECT_EQ(failures(verification), Metrics{"bad_status"});
  EXPECT_EQ(verification.observations.at("bad_status_point"), "10");

  auto few_nodes = coarse({.neighbours = 5});
  const KdTree first_line({few_nodes.dataset.nodes().coordinates, 10, 3});
  const auto point_at = [&](std::uint64_t index) { return few_nodes.dataset.point(index); };
  find_rows(first_line, point_at, few_nodes.problem.points, few_nodes.k(), few_nodes.neighbours.data());
  few_nodes.solve();
  EXPECT_EQ(failures(few_nodes), Metrics{"wrong_neighbours"});
}

TEST(RbfChecks, AMatrixForEachPointBreaksTheBudget) {
  const Problem original{.nodes = 8'000'000, .points = 8'000'000};
  EXPECT_FALSE(passes(check_workspace(original.points * 50 * 50 * sizeof(double), original)));
  EXPECT_FALSE(passes(check_workspace(original.budget_bytes + 1, original)));
  EXPECT_TRUE(passes(check_workspace(original.budget_bytes, original)));
}

TEST(RbfChecks, UnitVectorsPassOnTheNodesAndFailOffThem) {
  for (const bool at_nodes : {true, false}) {
    auto sample = coarse({.neighbours = 20}, Layout::regular, at_nodes);
    std::ranges::fill(sample.weights, 0);
    for (std::size_t row = 0; row < sample.problem.points; ++row) sample.weights_of(row)[0] = 1;
    EXPECT_EQ(failures(sample), at_nodes ? Metrics{} : (Metrics{"backward_error", "residual", "weight_error"}));
  }
}

TEST(RbfChecks, AHugeNearNullVectorPassesTheRatioAndFailsTheResidual) {
  SolvedProblem sample({.sides = {200, 200, 200}, .points = 20, .layout = Layout::regular}, {});
  ASSERT_THAT(failures(sample), IsEmpty());
  Vector null(sample.k());
  null.back() = 1;
  for (int step = 0; step < 3; ++step) null = solved(matrix(sample, 9), null);
  const double size =
      std::accumulate(null.begin(), null.end(), 0.0, [](double a, double b) { return a + std::abs(b); });
  for (std::size_t j = 0; j < sample.k(); ++j) sample.weights_of(9)[j] += 1e13 * null[j] / size;
  const auto verification = sample.verification();
  EXPECT_EQ(failures(verification), Metrics{"residual"});
  EXPECT_EQ(verification.observations.at("residual_point"), "9");
}

TEST(RbfChecks, SinglePrecisionFailsWhateverTheConditioning) {
  std::array samples{coarse(), ill_conditioned()};
  for (auto& sample : samples) {
    replace_weights(sample, [&](std::size_t row) {
      const auto a = matrix(sample, row);
      const auto b = right_side(sample, row);
      std::vector<float> entries(a.begin(), a.end());
      std::vector<float> side(b.begin(), b.end());
      std::vector<int> pivots(sample.k());
      const int n = sample.problem.neighbours;
      LAPACKE_sgesv(LAPACK_COL_MAJOR, n, 1, entries.data(), n, pivots.data(), side.data(), n);
      return side;
    });
    EXPECT_THAT(failures(sample), Contains("backward_error"));
  }
}

TEST(RbfChecks, ATrueInversePassesItsOwnBoundAndNotThatOfLu) {
  SolvedProblem sample({.sides = {25, 25, 25}, .points = 100}, {.method = Method::inverse});
  solve_by_inverse(sample);
  EXPECT_THAT(failures(sample), IsEmpty());
  sample.problem.method = Method::cublas;
  EXPECT_THAT(failures(sample), Contains("backward_error"));

  auto hopeless = ill_conditioned(Method::inverse);
  solve_by_inverse(hopeless);
  EXPECT_EQ(failures(hopeless), Metrics{"residual"});
}

TEST(RbfChecks, OneSlightlyWrongNumberFailsAndNamesItsPoint) {
  for (const std::size_t row : {0U, 7U, 8U, 150U, 299U}) {
    for (const double error : {1e-11, poison, HUGE_VAL}) {
      auto weight = coarse({.neighbours = 9, .polynomial = Polynomial::linear});
      weight.weights_of(row).back() += error;
      EXPECT_EQ(weight.verification().observations["backward_error_point"], std::to_string(row)) << error;
      auto multiplier = coarse({.neighbours = 9, .polynomial = Polynomial::linear});
      multiplier.multipliers.at(4 * row + 3) += error;
      EXPECT_EQ(multiplier.verification().observations["backward_error_point"], std::to_string(row)) << error;
    }
  }
}

TEST(RbfChecks, WeightsOfALowerDegreeFailToReproduceThePolynomial) {
  for (const auto& [asked, given] :
       {std::pair{Polynomial::constant, Polynomial::none}, std::pair{Polynomial::linear, Polynomial::constant}}) {
    auto sample = coarse({.neighbours = 20, .polynomial = asked});
    sample.weights = coarse({.neighbours = 20, .polynomial = given}).weights;
    EXPECT_THAT(failures(sample), Contains("polynomial_error"));
  }
}

TEST(RbfChecks, AWrongTieFails) {
  // Eighths are exact, so a node's six neighbours tie.
  const Geometry lattice{.sides = {9, 9, 9}, .points = 729, .layout = Layout::regular, .at_nodes = true};
  constexpr int centre = 364;
  for (const auto& row : {std::array{centre, centre - 9, centre - 81}, std::array{centre, centre - 81, centre - 1}}) {
    SolvedProblem sample(lattice, {.neighbours = 3});
    ASSERT_THAT(sample.neighbours_of(centre), testing::ElementsAre(centre, centre - 81, centre - 9));
    std::ranges::copy(row, sample.neighbours_of(centre).begin());
    sample.solve();
    EXPECT_EQ(failures(sample), Metrics{"wrong_neighbours"});
  }
}

TEST(RbfChecks, ARepeatedOrImpossibleNeighbourFails) {
  for (const std::int32_t index : {-1, 1000, 0x7fffffff, coarse().neighbours_of(5)[2]}) {
    auto sample = coarse();
    sample.neighbours_of(5)[3] = index;
    EXPECT_EQ(sample.verification().observations["wrong_neighbours_point"], "5") << index;
  }
}

TEST(RbfChecks, RegularStencilReportedAsSingularFails) {
  std::array samples{coarse(), coarse({.neighbours = 20, .polynomial = Polynomial::linear}), ill_conditioned()};
  for (auto& sample : samples) {
    sample.declare_singular(17);
    EXPECT_EQ(failures(sample), Metrics{"false_singular"});
    sample.status[17] = Status::invalid;
    EXPECT_EQ(failures(sample), Metrics{"bad_status"});
  }
}

TEST(RbfChecks, CoincidentNodesMustBeReportedWithWrittenNans) {
  SolvedProblem sample({.sides = {5, 5}, .points = 25, .layout = Layout::twins}, {.neighbours = 3});
  ASSERT_EQ(sample.status[0], Status::singular);
  EXPECT_THAT(failures(sample), IsEmpty());
  for (const double weight : {0.0, poison}) {
    sample.weights[1] = weight;
    EXPECT_EQ(failures(sample), Metrics{"singular_not_nan"});
  }
  // The shifted matrix is regular, and its solution has a small residual.
  auto entries = matrix(sample, 0);
  for (std::size_t j = 0; j < 3; ++j) entries[4 * j] -= diagonal_shift(entries[4 * j], 3);
  std::ranges::copy(solved(entries, right_side(sample, 0)), sample.weights.begin());
  sample.status[0] = Status::solved;
  EXPECT_EQ(failures(sample), Metrics{"missed_singular"});
}

TEST(RbfChecks, FlatNodesAreSingularOnlyWithALinearTerm) {
  const Geometry plane{.sides = {12, 1, 12}, .points = 50, .layout = Layout::regular};
  SolvedProblem linear(plane, {.neighbours = 10, .polynomial = Polynomial::linear});
  EXPECT_EQ(linear.verification().observations.at("singular"), "50");
  EXPECT_EQ(failures(linear), Metrics{});
  SolvedProblem constant(plane, {.neighbours = 10, .polynomial = Polynomial::constant});
  constant.declare_singular(3);
  EXPECT_EQ(failures(constant), Metrics{"false_singular"});
}

TEST(RbfChecks, SolvingAgainCannotHideABrokenMethod) {
  static_assert(tolerances::large_solution * 10 == trusted_size);
  for (const auto method : {Method::fused, Method::inverse}) {
    auto easy = coarse({.neighbours = 20, .method = method});
    easy.status[4] = Status::solved_again;
    EXPECT_EQ(failures(easy), Metrics{"needless_retries"});

    auto hard = ill_conditioned(method);
    std::ranges::fill(hard.status, Status::solved_again);
    EXPECT_EQ(failures(hard), method == Method::inverse ? Metrics{} : Metrics{"retried_share"});
  }
}

TEST(RbfChecks, AFewHardPointsMayBeSolvedAgainIfTheResultIsCorrect) {
  auto sample = ill_conditioned();
  std::fill_n(sample.status.begin() + 150, 3, Status::solved_again);
  EXPECT_THAT(failures(sample), IsEmpty());
  EXPECT_EQ(sample.verification().observations.at("solved_again"), "3");
  sample.weights_of(151)[0] += 1e-9;
  EXPECT_EQ(failures(sample), Metrics{"backward_error"});
}

TEST(RbfChecks, EveryPointMustComeOnceAndInOrder) {
  auto sample = coarse();
  Verifier verifier(sample.problem, sample.dataset, {});
  verifier.check({.first = 0, .count = 299, .rows = sample.stencils()});
  EXPECT_EQ(failures(verifier.verification()), Metrics{"points_missing"});
  EXPECT_THROW(verifier.check({.first = 0, .count = 1, .rows = sample.stencils()}), Error);
  EXPECT_THROW(verifier.check({.first = 299, .count = 2, .rows = sample.stencils()}), Error);
}

TEST(RbfChecks, TheLastOfManyChunksIsCheckedAndItsWeightsCompared) {
  const std::uint64_t points = 2 * chunk_bytes / chunk_layout({.neighbours = 2}, {}).total_row_bytes() + 10;
  SolvedProblem sample({.sides = {20}, .points = points}, {.neighbours = 2});
  sample.weights.back() += 1e-9;
  Verifier verifier(sample.problem, sample.dataset, {});
  auto chunks = verifier.in_chunks();
  int pieces = 0;
  chunks.add(0, points, [&](HostChunk& on_host) {
    const auto chunk = stencils_in(on_host);
    std::copy_n(&sample.neighbours[2 * chunk.first], 2 * chunk.count, chunk.rows.neighbours);
    std::copy_n(&sample.weights[2 * chunk.first], 2 * chunk.count, chunk.rows.weights);
    std::copy_n(&sample.status[chunk.first], chunk.count, chunk.rows.status);
    ++pieces;
  });
  chunks.finish();
  const auto verification = verifier.verification();
  EXPECT_EQ(pieces, 3);
  EXPECT_EQ(failures(verification), (Metrics{"backward_error", "weight_error"}));
  EXPECT_EQ(verification.observations.at("weight_error_point"), std::to_string(points - 1));
  EXPECT_EQ(verification.observations.at("solved"), std::to_string(points));
  EXPECT_LT(std::stoull(verification.observations.at("weights_compared")), points);
}

}  // namespace
}  // namespace gpuqual::rbf::testbed
