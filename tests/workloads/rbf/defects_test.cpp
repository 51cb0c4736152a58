#include <gmock/gmock.h>
#include <lapacke.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "tests/workloads/rbf/fixture.hpp"
#include "workloads/rbf/kernels/rules.hpp"
#include "workloads/rbf/reference/chunked_verifier.hpp"
#include "workloads/rbf/reference/tolerances.hpp"

namespace gpuqual::rbf::testbed {
namespace {

using testing::Contains;
using testing::IsEmpty;
using Vector = std::vector<double>;

constexpr auto poison = std::bit_cast<double>(~std::uint64_t{0});

/// Well enough conditioned for every check to apply.
Trial coarse(Problem problem = {.neighbours = 20}, Layout layout = Layout::jittered, bool at_nodes = false) {
  return {{.sides = {10, 10, 10}, .points = 300, .layout = layout, .at_nodes = at_nodes}, problem};
}

/// The matrices of 200 nodes a side, but for a factor of ten.
Trial ill_conditioned(Method method = Method::fused) {
  return {{.sides = {20, 20, 20}, .points = 300}, {.shape = 1, .method = method}};
}

Vector right_side(Trial& trial, std::size_t row, const Point& centre) {
  Vector values;
  for (const auto node : trial.neighbours_of(row)) {
    values.push_back(std::sqrt(squared_distance(trial.scene.nodes().at(node), centre) + trial.problem.shape));
  }
  return values;
}

Vector right_side(Trial& trial, std::size_t row) { return right_side(trial, row, trial.scene.point(row)); }

Vector matrix(Trial& trial, std::size_t row) {
  Vector entries;
  for (const auto node : trial.neighbours_of(row)) {
    std::ranges::copy(right_side(trial, row, trial.scene.nodes().at(node)), std::back_inserter(entries));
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
void replace_weights(Trial& trial, const Solve& solve) {
  for (std::size_t row = 0; row < trial.problem.points; ++row) {
    std::ranges::copy(solve(row), trial.weights_of(row).begin());
  }
}

void solve_by_inverse(Trial& trial) {
  Vector identity(trial.k() * trial.k());
  for (std::size_t j = 0; j < trial.k(); ++j) identity[j * trial.k() + j] = 1;
  replace_weights(trial, [&](std::size_t row) {
    return product(solved(matrix(trial, row), identity, trial.problem.neighbours), right_side(trial, row));
  });
}

TEST(RbfChecks, AnotherRightSolverPasses) {
  auto trial = coarse();
  replace_weights(trial, [&](std::size_t row) { return solved(matrix(trial, row), right_side(trial, row)); });
  const auto verdict = trial.verdict();
  EXPECT_THAT(failures(verdict), IsEmpty());
  EXPECT_EQ(verdict.observations.at("solved"), "300");
  EXPECT_EQ(verdict.observations.at("weights_compared"), "300");
}

TEST(RbfChecks, MatricesThatOverlapFailTheResidual) {
  auto trial = coarse();
  const auto k = trial.k();
  Vector shared(trial.problem.points * k * k);
  for (std::size_t row = 0; row < trial.problem.points; ++row) std::ranges::copy(matrix(trial, row), &shared[row * k]);
  replace_weights(trial, [&](std::size_t row) {
    return solved({&shared[row * k], &shared[row * k + k * k]}, right_side(trial, row));
  });
  EXPECT_THAT(failures(trial), testing::IsSupersetOf({"backward_error", "residual"}));
}

TEST(RbfChecks, OneSharedStencilFailsOnlyTheNeighbours) {
  auto trial = coarse();
  for (std::size_t row = 1; row < trial.problem.points; ++row) {
    std::ranges::copy(trial.neighbours_of(0), trial.neighbours_of(row).begin());
  }
  trial.solve();
  EXPECT_EQ(failures(trial), Metrics{"wrong_neighbours"});
}

TEST(RbfChecks, AnElementwiseReciprocalFailsEvenAnInversesBound) {
  auto trial = coarse({.neighbours = 20, .method = Method::inverse});
  replace_weights(trial, [&](std::size_t row) {
    auto entries = matrix(trial, row);
    for (auto& entry : entries) entry = 1 / entry;
    return product(entries, right_side(trial, row));
  });
  EXPECT_EQ(failures(trial), (Metrics{"inverse_error", "residual", "weight_error"}));
}

TEST(RbfChecks, CountsASideTakenForTotalsAreCaught) {
  auto few_points = coarse();
  std::fill(few_points.weights.begin() + 10L * few_points.problem.neighbours, few_points.weights.end(), poison);
  std::fill(few_points.status.begin() + 10, few_points.status.end(), std::bit_cast<Status>(std::uint8_t{0xff}));
  const auto verdict = few_points.verdict();
  EXPECT_EQ(failures(verdict), Metrics{"bad_status"});
  EXPECT_EQ(verdict.observations.at("bad_status_point"), "10");

  auto few_nodes = coarse({.neighbours = 5});
  const KdTree first_line({few_nodes.scene.nodes().coordinates, 10, 3});
  const auto point_at = [&](std::uint64_t index) { return few_nodes.scene.point(index); };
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
    auto trial = coarse({.neighbours = 20}, Layout::regular, at_nodes);
    std::ranges::fill(trial.weights, 0);
    for (std::size_t row = 0; row < trial.problem.points; ++row) trial.weights_of(row)[0] = 1;
    EXPECT_EQ(failures(trial), at_nodes ? Metrics{} : (Metrics{"backward_error", "residual", "weight_error"}));
  }
}

TEST(RbfChecks, AHugeNearNullVectorPassesTheRatioAndFailsTheResidual) {
  Trial trial({.sides = {200, 200, 200}, .points = 20, .layout = Layout::regular}, {});
  ASSERT_THAT(failures(trial), IsEmpty());
  Vector null(trial.k());
  null.back() = 1;
  for (int step = 0; step < 3; ++step) null = solved(matrix(trial, 9), null);
  const double size =
      std::accumulate(null.begin(), null.end(), 0.0, [](double a, double b) { return a + std::abs(b); });
  for (std::size_t j = 0; j < trial.k(); ++j) trial.weights_of(9)[j] += 1e13 * null[j] / size;
  const auto verdict = trial.verdict();
  EXPECT_EQ(failures(verdict), Metrics{"residual"});
  EXPECT_EQ(verdict.observations.at("residual_point"), "9");
}

TEST(RbfChecks, SinglePrecisionFailsWhateverTheConditioning) {
  std::array trials{coarse(), ill_conditioned()};
  for (auto& trial : trials) {
    replace_weights(trial, [&](std::size_t row) {
      const auto a = matrix(trial, row);
      const auto b = right_side(trial, row);
      std::vector<float> entries(a.begin(), a.end());
      std::vector<float> side(b.begin(), b.end());
      std::vector<int> pivots(trial.k());
      const int n = trial.problem.neighbours;
      LAPACKE_sgesv(LAPACK_COL_MAJOR, n, 1, entries.data(), n, pivots.data(), side.data(), n);
      return side;
    });
    EXPECT_THAT(failures(trial), Contains("backward_error"));
  }
}

TEST(RbfChecks, ATrueInversePassesItsOwnBoundAndNotThatOfLu) {
  Trial trial({.sides = {25, 25, 25}, .points = 100}, {.method = Method::inverse});
  solve_by_inverse(trial);
  EXPECT_THAT(failures(trial), IsEmpty());
  trial.problem.method = Method::cublas;
  EXPECT_THAT(failures(trial), Contains("backward_error"));

  auto hopeless = ill_conditioned(Method::inverse);
  solve_by_inverse(hopeless);
  EXPECT_EQ(failures(hopeless), Metrics{"residual"});
}

TEST(RbfChecks, OneSlightlyWrongNumberFailsAndNamesItsPoint) {
  for (const std::size_t row : {0U, 7U, 8U, 150U, 299U}) {
    for (const double error : {1e-11, poison, HUGE_VAL}) {
      auto weight = coarse({.neighbours = 9, .polynomial = Polynomial::linear});
      weight.weights_of(row).back() += error;
      EXPECT_EQ(weight.verdict().observations["backward_error_point"], std::to_string(row)) << error;
      auto multiplier = coarse({.neighbours = 9, .polynomial = Polynomial::linear});
      multiplier.multipliers.at(4 * row + 3) += error;
      EXPECT_EQ(multiplier.verdict().observations["backward_error_point"], std::to_string(row)) << error;
    }
  }
}

TEST(RbfChecks, WeightsOfALowerDegreeFailToReproduceThePolynomial) {
  for (const auto& [asked, given] :
       {std::pair{Polynomial::constant, Polynomial::none}, std::pair{Polynomial::linear, Polynomial::constant}}) {
    auto trial = coarse({.neighbours = 20, .polynomial = asked});
    trial.weights = coarse({.neighbours = 20, .polynomial = given}).weights;
    EXPECT_THAT(failures(trial), Contains("polynomial_error"));
  }
}

TEST(RbfChecks, AWrongTieFails) {
  // Eighths are exact, so a node's six neighbours tie.
  const Geometry lattice{.sides = {9, 9, 9}, .points = 729, .layout = Layout::regular, .at_nodes = true};
  constexpr int centre = 364;
  for (const auto& row : {std::array{centre, centre - 9, centre - 81}, std::array{centre, centre - 81, centre - 1}}) {
    Trial trial(lattice, {.neighbours = 3});
    ASSERT_THAT(trial.neighbours_of(centre), testing::ElementsAre(centre, centre - 81, centre - 9));
    std::ranges::copy(row, trial.neighbours_of(centre).begin());
    trial.solve();
    EXPECT_EQ(failures(trial), Metrics{"wrong_neighbours"});
  }
}

TEST(RbfChecks, ARepeatedOrImpossibleNeighbourFails) {
  for (const std::int32_t index : {-1, 1000, 0x7fffffff, coarse().neighbours_of(5)[2]}) {
    auto trial = coarse();
    trial.neighbours_of(5)[3] = index;
    EXPECT_EQ(trial.verdict().observations["wrong_neighbours_point"], "5") << index;
  }
}

TEST(RbfChecks, SingularNeedsAnExcuse) {
  std::array trials{coarse(), coarse({.neighbours = 20, .polynomial = Polynomial::linear}), ill_conditioned()};
  for (auto& trial : trials) {
    trial.declare_singular(17);
    EXPECT_EQ(failures(trial), Metrics{"false_singular"});
    trial.status[17] = Status::invalid;
    EXPECT_EQ(failures(trial), Metrics{"bad_status"});
  }
}

TEST(RbfChecks, CoincidentNodesMustBeReportedWithWrittenNans) {
  Trial trial({.sides = {5, 5}, .points = 25, .layout = Layout::twins}, {.neighbours = 3});
  ASSERT_EQ(trial.status[0], Status::singular);
  EXPECT_THAT(failures(trial), IsEmpty());
  for (const double weight : {0.0, poison}) {
    trial.weights[1] = weight;
    EXPECT_EQ(failures(trial), Metrics{"singular_not_nan"});
  }
  // The shifted matrix is regular, and its solution has a small residual.
  auto entries = matrix(trial, 0);
  for (std::size_t j = 0; j < 3; ++j) entries[4 * j] -= diagonal_shift(entries[4 * j], 3);
  std::ranges::copy(solved(entries, right_side(trial, 0)), trial.weights.begin());
  trial.status[0] = Status::solved;
  EXPECT_EQ(failures(trial), Metrics{"missed_singular"});
}

TEST(RbfChecks, FlatNodesExcuseOnlyALinearTerm) {
  const Geometry plane{.sides = {12, 1, 12}, .points = 50, .layout = Layout::regular};
  Trial linear(plane, {.neighbours = 10, .polynomial = Polynomial::linear});
  EXPECT_EQ(linear.verdict().observations.at("singular"), "50");
  EXPECT_EQ(failures(linear), Metrics{});
  Trial constant(plane, {.neighbours = 10, .polynomial = Polynomial::constant});
  constant.declare_singular(3);
  EXPECT_EQ(failures(constant), Metrics{"false_singular"});
}

TEST(RbfChecks, SolvingAgainCannotHideABrokenMethod) {
  static_assert(limits::large_solution * 10 == trusted_size);
  for (const auto method : {Method::fused, Method::inverse}) {
    auto easy = coarse({.neighbours = 20, .method = method});
    easy.status[4] = Status::solved_again;
    EXPECT_EQ(failures(easy), Metrics{"needless_retries"});

    auto hard = ill_conditioned(method);
    std::ranges::fill(hard.status, Status::solved_again);
    EXPECT_EQ(failures(hard), method == Method::inverse ? Metrics{} : Metrics{"retried_share"});
  }
}

TEST(RbfChecks, AFewHardPointsMayBeSolvedAgainIfRightly) {
  auto trial = ill_conditioned();
  std::fill_n(trial.status.begin() + 150, 3, Status::solved_again);
  EXPECT_THAT(failures(trial), IsEmpty());
  EXPECT_EQ(trial.verdict().observations.at("solved_again"), "3");
  trial.weights_of(151)[0] += 1e-9;
  EXPECT_EQ(failures(trial), Metrics{"backward_error"});
}

TEST(RbfChecks, EveryPointMustComeOnceAndInOrder) {
  auto trial = coarse();
  Judge judge(trial.problem, trial.scene, {});
  judge.examine({.first = 0, .count = 299, .rows = trial.stencils()});
  EXPECT_EQ(failures(judge.verdict()), Metrics{"points_missing"});
  EXPECT_THROW(judge.examine({.first = 0, .count = 1, .rows = trial.stencils()}), Error);
  EXPECT_THROW(judge.examine({.first = 299, .count = 2, .rows = trial.stencils()}), Error);
}

TEST(RbfChecks, TheLastOfManyPiecesIsJudgedAndItsWeightsCompared) {
  const std::uint64_t points = 2 * piece_bytes / row_bytes({.neighbours = 2}, {}).total() + 10;
  Trial trial({.sides = {20}, .points = points}, {.neighbours = 2});
  trial.weights.back() += 1e-9;
  ChunkedVerifier conveyor(trial.problem, trial.scene, {});
  int pieces = 0;
  conveyor.carry(0, points, [&](const Chunk& chunk) {
    std::copy_n(&trial.neighbours[2 * chunk.first], 2 * chunk.count, chunk.rows.neighbours);
    std::copy_n(&trial.weights[2 * chunk.first], 2 * chunk.count, chunk.rows.weights);
    std::copy_n(&trial.status[chunk.first], chunk.count, chunk.rows.status);
    ++pieces;
  });
  const auto verdict = conveyor.verdict();
  EXPECT_EQ(pieces, 3);
  EXPECT_EQ(failures(verdict), (Metrics{"backward_error", "weight_error"}));
  EXPECT_EQ(verdict.observations.at("weight_error_point"), std::to_string(points - 1));
  EXPECT_EQ(verdict.observations.at("solved"), std::to_string(points));
  EXPECT_LT(std::stoull(verdict.observations.at("weights_compared")), points);
}

}  // namespace
}  // namespace gpuqual::rbf::testbed
