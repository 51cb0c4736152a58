#include "workloads/rbf/cases/lapack_solver.hpp"

#include <lapacke.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "util/parallel.hpp"
#include "workloads/common/reference/openblas.hpp"
#include "workloads/common/reference/vectorised.hpp"
#include "workloads/rbf/kernels/rules.hpp"

namespace gpuqual::rbf::testbed {
namespace {

using Axes = std::array<std::vector<double>, 3>;

/// Writes the basis function between `centre` and the first `count` nodes. Returns how many equal `diagonal`.
GPUQUAL_VECTORISED std::size_t fill_basis(const Axes& nodes, std::size_t count, const Point& centre, double shape,
                                          double diagonal, double* __restrict column) {
  const auto [x, y, z] = centre;
  std::size_t equal = 0;
  for (std::size_t i = 0; i < count; ++i) {
    column[i] = std::sqrt(squared_length(nodes[0][i] - x, nodes[1][i] - y, nodes[2][i] - z) + shape);
    equal += static_cast<std::size_t>(column[i] == diagonal);
  }
  return equal;
}

bool is_finite(const Point& point) {
  return std::isfinite(point[0]) && std::isfinite(point[1]) && std::isfinite(point[2]);
}

double sum_of_magnitudes(const double* begin, const double* end) {
  double sum = 0;
  for (; begin < end; ++begin) sum += std::abs(*begin);
  return sum;
}

/// The linear system of one point. Each thread reuses one for all its points.
class System {
 public:
  explicit System(const Problem& problem)
      : k_(static_cast<std::size_t>(problem.neighbours)),
        order_(k_ + static_cast<std::size_t>(polynomial_terms(problem))),
        // Rows a power of two apart would share a few sets of the cache.
        pitch_(order_ % 32 == 0 ? order_ + 8 : order_),
        shape_(problem.shape),
        diagonal_(std::sqrt(problem.shape)),
        shift_(diagonal_shift(diagonal_, problem.neighbours)),
        matrix_(pitch_ * order_),
        right_side_(order_),
        solution_(order_),
        pivots_(order_) {
    for (auto& axis : nodes_) axis.resize(k_);
    if (order_ > k_) right_side_[k_] = 1;
  }

  void solve_row(const PointCloud& nodes, const Point& point, const Stencils& stencils, std::uint64_t row) {
    const auto status = gather(nodes, point, stencils.neighbours + row * k_) ? solve() : Status::invalid;
    if (status != Status::solved) std::ranges::fill(solution_, std::numeric_limits<double>::quiet_NaN());
    stencils.status[row] = status;
    std::copy_n(solution_.data(), k_, stencils.weights + row * k_);
    if (stencils.multipliers == nullptr) return;
    std::copy_n(solution_.data() + k_, order_ - k_, stencils.multipliers + row * (order_ - k_));
  }

 private:
  double& entry(std::size_t row, std::size_t column) { return matrix_[column * pitch_ + row]; }

  bool gather(const PointCloud& nodes, const Point& point, const std::int32_t* indices) {
    point_ = point;
    for (std::size_t j = 0; j < k_; ++j) {
      if (!nodes.has(indices[j])) return false;
      const auto node = nodes.at(indices[j]);
      if (!is_finite(node)) return false;
      for (std::size_t axis = 0; axis < 3; ++axis) nodes_[axis][j] = node[axis];
    }
    return is_finite(point);
  }

  /// Returns false if two nodes are so close that their entry equals the diagonal.
  bool assemble(double shift) {
    std::size_t coincident = 0;
    for (std::size_t j = 0; j < k_; ++j) {
      coincident += fill_basis(nodes_, j, {nodes_[0][j], nodes_[1][j], nodes_[2][j]}, shape_, diagonal_, &entry(0, j));
      entry(j, j) = diagonal_ - shift;
    }
    for (auto j = k_; j < order_; ++j) {
      for (std::size_t i = 0; i < k_; ++i) entry(i, j) = j == k_ ? 1 : nodes_[j - k_ - 1][i] - point_[j - k_ - 1];
      for (auto i = k_; i <= j; ++i) entry(i, j) = 0;
    }
    for (std::size_t j = 0; j < order_; ++j) {
      for (auto i = j + 1; i < order_; ++i) entry(i, j) = entry(j, i);
    }
    return coincident == 0;
  }

  Status solve() {
    if (!assemble(shift_)) return Status::singular;
    fill_basis(nodes_, k_, point_, shape_, diagonal_, right_side_.data());
    solution_ = right_side_;
    const auto n = static_cast<int>(order_);
    const auto info = LAPACKE_dgesv_work(LAPACK_COL_MAJOR, n, 1, matrix_.data(), static_cast<int>(pitch_),
                                         pivots_.data(), solution_.data(), n);
    return info == 0 && solution_is_accepted() ? Status::solved : Status::singular;
  }

  bool solution_is_accepted() {
    const double* x = solution_.data();
    const double size = sum_of_magnitudes(x, x + k_) + sum_of_magnitudes(x + std::min(k_ + 1, order_), x + order_);
    return size <= trusted_size || (size <= max_solution_size && relative_residual() <= accepted_residual);
  }

  double relative_residual() {
    assemble(0);
    double sum = 0;
    for (std::size_t j = 0; j < order_; ++j) {
      double residual = right_side_[j];
      for (std::size_t i = 0; i < order_; ++i) residual -= entry(i, j) * solution_[i];
      sum += std::abs(residual);
    }
    return sum / sum_of_magnitudes(right_side_.data(), right_side_.data() + order_);
  }

  std::size_t k_, order_, pitch_;
  double shape_, diagonal_, shift_;
  Point point_{};
  Axes nodes_;
  std::vector<double> matrix_, right_side_, solution_;
  std::vector<int> pivots_;
};

}  // namespace

void solve_with_lapack(const Problem& problem, const PointCloud& nodes, const PointCloud& points,
                       const Stencils& stencils) {
  make_openblas_serial();
  const auto k = static_cast<std::uint64_t>(problem.neighbours);
  parallel_for(points.count, 500 + 4 * k * k, [&](std::uint64_t begin, std::uint64_t end) {
    System system(problem);
    for (auto row = begin; row < end; ++row) system.solve_row(nodes, points[row], stencils, row);
  });
}

}  // namespace gpuqual::rbf::testbed
