#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gpuqual/rbf.hpp"
#include "workloads/rbf/reference/point.hpp"

namespace gpuqual::rbf::testbed {

/// One point's system in long double, solved by LAPACK's LU and then refined with residuals in long double.
class Reference {
 public:
  explicit Reference(const Problem& problem);

  /// Returns the condition number in the 1-norm, from the whole inverse. It is infinite if a pivot is zero.
  double factor(const Point& point, std::span<const Point> nodes);
  /// The weights and then the multipliers of the system last factored. While its condition number is well below 2^53
  /// their error is about that number times 2^-64.
  std::span<const long double> solve();

  /// Of `factor` and `solve` together, in passes over one number.
  static std::uint64_t cost(const Problem& problem);

 private:
  void assemble(const Point& point, std::span<const Point> nodes);

  long double shape_;
  std::size_t order_;
  std::vector<long double> matrix_, right_side_, solution_;
  std::vector<double> factors_, inverse_, work_;
  std::vector<int> pivots_;
};

/// The nodes' spread across their thinnest direction, over their distance from the point, both as root mean squares.
/// It is below about 1e-8 if they lie in one plane (in 2D, on one line), and so leave a linear term undetermined.
double thickness(const Point& point, std::span<const Point> nodes, std::size_t dimensions);

}  // namespace gpuqual::rbf::testbed
