#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "tests/workloads/rbf/fixture.hpp"
#include "workloads/rbf/cases/fingerprint.hpp"
#include "workloads/rbf/reference/tolerances.hpp"

namespace gpuqual::rbf::testbed {
namespace {

using Sides = std::vector<std::uint64_t>;

constexpr std::array layouts{Layout::jittered, Layout::regular, Layout::random, Layout::clustered, Layout::twins};

std::vector<Point> nodes_of(const PointCloud& nodes, std::span<const std::int32_t> row) {
  std::vector<Point> found;
  for (const auto index : row) found.push_back(nodes.at(index));
  return found;
}

TEST(RbfInputs, LieInTheUnitCubeAndDependOnTheSeed) {
  for (const auto layout : layouts) {
    const Geometry geometry{.sides = {7, 1, 9}, .points = 500, .layout = layout};
    const InputGenerator inputs(geometry, 1);
    for (std::uint64_t index = 0; index < geometry.points; ++index) {
      ASSERT_THAT(inputs.point(index), testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
      ASSERT_THAT(inputs.node(index % 63), testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
    }
    EXPECT_NE(inputs.point(3), InputGenerator(geometry, 2).point(3));
    EXPECT_EQ(inputs.node(3) == InputGenerator(geometry, 2).node(3), layout == Layout::regular);
  }
}

TEST(RbfInputs, PointsFollowTheLatticeHoweverManyThereAre) {
  for (const std::uint64_t points : {10UL, 1000UL, (1UL << 31U) + 1, 1UL << 48U}) {
    const InputGenerator inputs({.sides = {10, 10, 10}, .points = points}, 1);
    EXPECT_LE(inputs.point(0)[0], 0.5 / 9);
    EXPECT_NEAR(inputs.point(points / 2 + points / 40)[0], 5.0 / 9, 0.5 / 9);
    EXPECT_GE(inputs.point(points - 1)[0], 8.5 / 9);
    EXPECT_NE(inputs.point(points - 1), inputs.point(points - 2));
  }
  const InputGenerator on_nodes({.sides = {5, 3}, .points = 15, .layout = Layout::regular, .at_nodes = true}, 1);
  for (std::uint64_t index = 0; index < 15; ++index) EXPECT_EQ(on_nodes.point(index), on_nodes.node(index));
  EXPECT_EQ(on_nodes.node(5), (Point{0.25, 1, 0}));
}

TEST(RbfInputs, TwinsRunFromExactToPlainlyApart) {
  const InputGenerator inputs({.sides = {10, 10, 10}, .points = 1, .layout = Layout::twins}, 1);
  const auto gap = [&](std::uint64_t turn) {
    return std::sqrt(squared_distance(inputs.node(61 * turn), inputs.node(61 * turn + 1)));
  };
  EXPECT_EQ(gap(0), 0);
  EXPECT_NEAR(gap(1), 0x1p-6, 1e-15);
  EXPECT_NEAR(gap(15), 0x1p-34, 1e-15);
  EXPECT_EQ(gap(16), 0);
}

void expect_brute_force(const Dataset& dataset, const KdTree& tree, const Point& point) {
  std::vector<std::pair<double, std::int32_t>> all;
  for (std::int32_t index = 0; dataset.nodes().has(index); ++index) {
    const auto node = dataset.nodes().at(index);
    const Point d{node[0] - point[0], node[1] - point[1], node[2] - point[2]};
    all.emplace_back((d[0] * d[0] + d[1] * d[1]) + d[2] * d[2], index);
  }
  std::ranges::sort(all);
  std::vector<Neighbour> scratch;
  for (const std::size_t wanted : {1U, 7U, 32U, 50U, 300U}) {
    const auto k = std::min(wanted, all.size());
    std::vector<std::int32_t> row(k);
    tree.find(point, row, scratch);
    ASSERT_TRUE(std::ranges::equal(row, std::span(all).first(k), {}, {}, &std::pair<double, std::int32_t>::second));
    ASSERT_EQ(tree.rank(point, {all[k - 1].first, all[k - 1].second}), k);
  }
}

TEST(KdTree, AgreesWithBruteForce) {
  for (const auto& sides : {Sides{1}, Sides{32}, Sides{33}, Sides{1025}, Sides{17, 30}, Sides{9, 9, 9}}) {
    for (const auto layout : layouts) {
      Dataset dataset({.sides = sides, .points = 14, .layout = layout}, 5);
      SCOPED_TRACE(testing::PrintToString(sides) + testing::PrintToString(layout));
      for (std::uint64_t index = 0; index < 14; ++index) {
        expect_brute_force(dataset, dataset.tree(), dataset.point(index));
        expect_brute_force(dataset, dataset.tree(), dataset.nodes()[index * 79 % dataset.nodes().count]);
      }
    }
  }
}

TEST(KdTree, BuiltByManyThreadsAgreesWithBruteForce) {
  Dataset dataset({.sides = {41, 41, 41}, .points = 3, .layout = Layout::regular, .at_nodes = true}, 5);
  for (std::uint64_t index = 0; index < 3; ++index) expect_brute_force(dataset, dataset.tree(), dataset.point(index));
}

struct Interpolant {
  int dimensions;
  Polynomial polynomial;
  std::map<std::int32_t, double> weights;
};

// From SciPy 1.17.1, in d dimensions and for degree -1, 0 or 1. Its kernel is -10 times ours.
//   j = np.arange(40); nodes = np.c_[j*37 % 101 / 101, (j*j*11 + 3) % 103 / 103, (j*59 + 7) % 107 / 107]
//   RBFInterpolator(nodes[:, :d], np.eye(40), neighbors=6, kernel='multiquadric', epsilon=10,
//                   degree=degree)(np.array([[0.4, 0.55, 0.3]])[:, :d])
std::vector<Interpolant> scipy_interpolants() {
  // clang-format off
  return {{3, Polynomial::none,     {{4, 0.3084918665467099}, {9, 0.12174941462084177}, {20, -0.5099367300916111},
                                     {28, -0.029489342112721473}, {31, 0.8012578794136647}, {39, 0.2854897054337784}}},
          {3, Polynomial::constant, {{4, 0.3147923394519194}, {9, 0.1372664871152951}, {20, -0.5085964926476966},
                                     {28, -0.02633033866501233}, {31, 0.7880429129408366}, {39, 0.29482509180465744}}},
          {3, Polynomial::linear,   {{4, 0.4000008276159025}, {9, 0.23018327254614368}, {20, -0.6745328526365839},
                                     {28, -0.18417363673287224}, {31, 0.8736303329593333}, {39, 0.35489205624807674}}},
          {2, Polynomial::linear,   {{9, -0.06418748870316622}, {12, 0.031211693070423048}, {23, 1.2575053659400068},
                                     {31, 0.18080551735812572}, {34, -0.45587381645520914}, {39, 0.050538728789811305}}},
          {1, Polynomial::constant, {{1, -0.14496429075370543}, {4, 0.042407671478940756}, {12, 0.9704450061144598},
                                     {23, 0.14613942918185785}, {31, 0.06862290162644058}, {34, -0.08265071764981258}}}};
  // clang-format on
}

TEST(RbfReference, AgreesWithSciPy) {
  for (const auto& [dimensions, polynomial, expected] : scipy_interpolants()) {
    std::vector<double> coordinates;
    for (int j = 0; j < 40; ++j) {
      const Point node{j * 37 % 101 / 101.0, (j * j * 11 + 3) % 103 / 103.0, (j * 59 + 7) % 107 / 107.0};
      coordinates.insert(coordinates.end(), node.begin(), node.begin() + dimensions);
    }
    const PointCloud nodes{coordinates.data(), 40, static_cast<std::size_t>(dimensions)};
    const Point point{0.4, dimensions > 1 ? 0.55 : 0, dimensions > 2 ? 0.3 : 0};
    std::array<std::int32_t, 6> row{};
    std::vector<Neighbour> scratch;
    KdTree(nodes).find(point, row, scratch);
    Reference reference({.dimensions = dimensions, .neighbours = 6, .polynomial = polynomial});
    const double condition = reference.factor(point, nodes_of(nodes, row));
    ASSERT_LT(condition, 1e9);
    const auto weights = reference.solve();
    for (std::size_t j = 0; j < row.size(); ++j) {
      EXPECT_NEAR(static_cast<double>(weights[j]), expected.at(row.at(j)), 4 * condition * tolerances::roundoff);
    }
  }
}

TEST(RbfReference, HasTheConditionNumberOfAClosedForm) {
  // The matrix is [3 5; 5 3].
  EXPECT_NEAR(Reference({.neighbours = 2, .shape = 9}).factor({1, 0, 0}, std::vector<Point>{{}, {4, 0, 0}}), 4, 1e-14);
  EXPECT_EQ(Reference({.neighbours = 2, .shape = 4}).factor({1, 0, 0}, std::vector<Point>(2)), HUGE_VAL);
}

TEST(RbfReference, IsFarMoreExactThanDoublePrecision) {
  // On a node the weights are a unit vector, whatever the condition number.
  SolvedProblem sample({.sides = {50, 50, 50}, .points = 1, .at_nodes = true}, {});
  auto nodes = nodes_of(sample.dataset.nodes(), sample.neighbours);
  std::swap(nodes[0], nodes[25]);
  Reference reference(sample.problem);
  const double condition = reference.factor(sample.dataset.point(0), nodes);
  ASSERT_GT(condition, 1e7);
  const auto weights = reference.solve();
  long double error = 0;
  for (std::size_t j = 0; j < weights.size(); ++j) error += std::abs(weights[j] - (j == 25 ? 1 : 0));
  EXPECT_LT(error, condition * tolerances::roundoff / 100);
}

TEST(RbfReference, ThicknessIsTheSpreadAcrossTheThinnestDirection) {
  const std::vector<Point> rhombus{{1, 0, 0}, {-1, 0, 0}, {0, 1e-3, 0}, {0, -1e-3, 0}};
  EXPECT_NEAR(thickness({}, rhombus, 2), 1e-3, 1e-8);
  EXPECT_EQ(thickness({}, rhombus, 3), 0);
  const std::vector<Point> tilted{{0.1, 0.2, 0.7}, {0.3, 0.3, 0.4}, {0.6, 0.1, 0.3}, {0.2, 0.7, 0.1}};
  EXPECT_LT(thickness({0.3, 0.3, 0.3}, tilted, 3), tolerances::flat / 10);
}

TEST(ResidualMeter, GivesTheNormsOfAClosedFormInEveryLane) {
  // M = [3 5 1 0; 5 3 1 4; 1 1 0 0; 0 4 0 0], b = (3, 5, 1, 0), and M x = (-4, -10, -1, -8).
  const std::vector<Point> nodes{{1, 0, 0}, {5, 0, 0}};
  const std::array x{1.0, -2.0, 3.0, -3.0};
  for (std::size_t lane = 0; lane < ResidualMeter::lanes; ++lane) {
    ResidualMeter meter({.dimensions = 1, .neighbours = 2, .shape = 9, .polynomial = Polynomial::linear});
    meter.load(lane, nodes[0], nodes, x.data(), &x[2]);
    EXPECT_THAT(meter.measure().at(lane), testing::FieldsAre(32, 13, 9, 9, 5, 16));
  }
}

TEST(LapackSolver, ReportsABadIndexOrCoordinateForThatPointAlone) {
  SolvedProblem sample({.sides = {6, 6}, .points = 4}, {.neighbours = 5});
  sample.neighbours_of(0)[4] = -1;
  sample.neighbours_of(1)[0] = 36;
  sample.points[5] = HUGE_VAL;
  sample.solve();
  EXPECT_THAT(sample.status, testing::ElementsAre(Status::invalid, Status::invalid, Status::invalid, Status::solved));
  EXPECT_THAT(std::span(sample.weights).first(15), testing::Each(testing::IsNan()));
}

TEST(Fingerprints, ChangeWithEveryPartOfARowAndNotWithItsDivision) {
  SolvedProblem sample({.sides = {6, 6}, .points = 2}, {.neighbours = 11, .polynomial = Polynomial::linear});
  const Fingerprints prints{.stencils = sample.stencils(), .k = 11, .terms = 3};
  std::set<std::uint64_t> seen{prints.share(0, 0, 1)};
  const auto is_new = [&] { return seen.insert(prints.share(1, 0, 1)).second; };
  EXPECT_TRUE(is_new());
  std::uint64_t sum = 0;
  for (unsigned part = 0; part < 8; ++part) sum += prints.share(1, part, 8);
  EXPECT_EQ(sum, prints.share(1, 0, 1));

  ++sample.neighbours.back();
  EXPECT_TRUE(is_new());
  sample.weights.back() = std::nextafter(sample.weights.back(), 9);
  EXPECT_TRUE(is_new());
  std::swap(sample.weights_of(1)[0], sample.weights_of(1)[1]);
  EXPECT_TRUE(is_new());
  sample.multipliers.back() *= -1;
  EXPECT_TRUE(is_new());
  sample.status.back() = Status::solved_again;
  EXPECT_TRUE(is_new());
}

}  // namespace
}  // namespace gpuqual::rbf::testbed
