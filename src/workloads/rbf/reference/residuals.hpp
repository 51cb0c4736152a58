#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "gpuqual/rbf.hpp"
#include "workloads/rbf/reference/point.hpp"

namespace gpuqual::rbf::testbed {

/// The 1-norms for one point's system M x = b, where M = [A P; P^T 0] and x = (weights, multipliers).
struct Residuals {
  double residual = 0;    ///< |b - M x|
  double matrix = 0;      ///< |M|
  double solution = 0;    ///< |x|
  double right_side = 0;  ///< |b|
  /// The largest error of the weights on a monomial that they should reproduce, divided by 1 + its value at the point.
  double reproduction = 0;
  double closest_pair = 0;  ///< The least squared distance between two of the nodes.
};

/// Measures the residuals of several points at once, one in each SIMD lane, without storing their matrices.
class ResidualMeter {
 public:
  static constexpr std::size_t lanes = 8;
  using Lanes = std::array<double, lanes>;

  explicit ResidualMeter(const Problem& problem);

  void load(std::size_t lane, const Point& point, std::span<const Point> nodes, const double* weights,
            const double* multipliers);
  /// The result for a lane that was not loaded is meaningless.
  std::array<Residuals, lanes> measure();

  struct alignas(sizeof(Lanes)) Row {
    std::array<Lanes, 3> node;
    Lanes weight, residual, sum;
  };
  struct Batch {
    double shape = 0;
    std::size_t terms = 0;
    std::array<Lanes, 3> point{};
    std::array<Lanes, 4> multipliers{};
    std::vector<Row> rows;
  };

 private:
  Batch batch_;
};

}  // namespace gpuqual::rbf::testbed
