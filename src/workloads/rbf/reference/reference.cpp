#include "workloads/rbf/reference/reference.hpp"

#include <lapacke.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace gpuqual::rbf::testbed {
namespace {

std::size_t order_of(const Problem& problem) {
  return static_cast<std::size_t>(problem.neighbours) + static_cast<std::size_t>(polynomial_terms(problem));
}

long double basis(const Point& a, const Point& b, long double shape) {
  long double sum = shape;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const long double difference = static_cast<long double>(a[axis]) - b[axis];
    sum += difference * difference;
  }
  return std::sqrt(sum);
}

double one_norm(const std::vector<double>& matrix, int order) {
  return LAPACKE_dlange_work(LAPACK_COL_MAJOR, '1', order, order, matrix.data(), order, nullptr);
}

using Scatter = std::array<Point, 3>;

Scatter scatter_about_centroid(std::span<const Point> nodes) {
  Point centroid{};
  for (const auto& node : nodes) {
    for (std::size_t a = 0; a < 3; ++a) centroid[a] += node[a] / static_cast<double>(nodes.size());
  }
  Scatter scatter{};
  for (const auto& node : nodes) {
    for (std::size_t a = 0; a < 3; ++a) {
      for (std::size_t b = 0; b < 3; ++b) scatter[a][b] += (node[a] - centroid[a]) * (node[b] - centroid[b]);
    }
  }
  return scatter;
}

/// Does one step of Gaussian elimination with the largest diagonal entry as the pivot, and returns that pivot.
double eliminate_widest(Scatter& scatter) {
  const Point diagonal{scatter[0][0], scatter[1][1], scatter[2][2]};
  const auto axis = static_cast<std::size_t>(std::ranges::max_element(diagonal) - diagonal.begin());
  if (diagonal[axis] <= 0) return 0;
  const Point row = scatter[axis];
  for (std::size_t a = 0; a < 3; ++a) {
    for (std::size_t b = 0; b < 3; ++b) scatter[a][b] -= row[a] / row[axis] * row[b];
  }
  return diagonal[axis];
}

}  // namespace

Reference::Reference(const Problem& problem) : shape_(problem.shape), order_(order_of(problem)) {}

std::uint64_t Reference::cost(const Problem& problem) {
  const auto n = order_of(problem);
  return 1000 + 20 * n * n + n * n * n / 10;
}

void Reference::assemble(const Point& point, std::span<const Point> nodes) {
  const auto k = nodes.size();
  matrix_.assign(order_ * order_, 0);
  right_side_.assign(order_, 0);
  const auto set = [&](std::size_t i, std::size_t j, long double entry) {
    matrix_[i * order_ + j] = matrix_[j * order_ + i] = entry;
  };
  for (std::size_t i = 0; i < k; ++i) {
    right_side_[i] = basis(nodes[i], point, shape_);
    for (std::size_t j = 0; j <= i; ++j) set(i, j, basis(nodes[i], nodes[j], shape_));
    if (order_ > k) set(i, k, 1);
    for (std::size_t axis = 0; k + 1 + axis < order_; ++axis) {
      set(i, k + 1 + axis, static_cast<long double>(nodes[i][axis]) - point[axis]);
    }
  }
  if (order_ > k) right_side_[k] = 1;
}

double Reference::factor(const Point& point, std::span<const Point> nodes) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr int block_columns = 64;
  const auto n = static_cast<int>(order_);
  assemble(point, nodes);
  factors_.assign(matrix_.begin(), matrix_.end());
  pivots_.resize(order_);
  work_.resize(order_ * block_columns);
  const double norm = one_norm(factors_, n);
  if (LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, n, n, factors_.data(), n, pivots_.data()) != 0) return infinity;
  inverse_ = factors_;
  LAPACKE_dgetri_work(LAPACK_COL_MAJOR, n, inverse_.data(), n, pivots_.data(), work_.data(), n * block_columns);
  const double condition = norm * one_norm(inverse_, n);
  return std::isnan(condition) ? infinity : condition;
}

std::span<const long double> Reference::solve() {
  // Each pass multiplies the error by about the condition number times 2^-53.
  constexpr int passes = 3;
  const auto n = static_cast<int>(order_);
  solution_.assign(order_, 0);
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t i = 0; i < order_; ++i) {
      work_[i] = static_cast<double>(
          -std::inner_product(solution_.begin(), solution_.end(), &matrix_[i * order_], -right_side_[i]));
    }
    LAPACKE_dgetrs_work(LAPACK_COL_MAJOR, 'N', n, 1, factors_.data(), n, pivots_.data(), work_.data(), n);
    for (std::size_t i = 0; i < order_; ++i) solution_[i] += work_[i];
  }
  return solution_;
}

double thickness(const Point& point, std::span<const Point> nodes, std::size_t dimensions) {
  auto scatter = scatter_about_centroid(nodes);
  double thinnest = 0;  // The last pivot is within a small factor of the least eigenvalue.
  for (std::size_t step = 0; step < dimensions; ++step) thinnest = eliminate_widest(scatter);
  double reach = 0;
  for (const auto& node : nodes) reach += squared_distance(node, point);
  return thinnest > 0 ? std::sqrt(thinnest / reach) : 0;
}

}  // namespace gpuqual::rbf::testbed
