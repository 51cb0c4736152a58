#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gpuqual/rbf.hpp"
#include "workloads/rbf/reference/point.hpp"

namespace gpuqual::rbf::testbed {

/// Assembles one point's system in long double, solves it with LAPACK's LU, and refines the solution in long double.
class Reference {
 public:
  explicit Reference(const Problem& problem);

  /// Assembles and factors the system, and returns its exact 1-norm condition number, or infinity for a zero pivot.
  double factor(const Point& point, std::span<const Point> nodes);
  /// Solves the system that was last factored, and returns the weights followed by the multipliers. If the condition
  /// number is well below 2^53, their error is about that number times 2^-64.
  std::span<const long double> solve();

  /// The cost of `factor` and `solve` together, in the unit of `parallel_for`.
  static std::uint64_t cost(const Problem& problem);

 private:
  void assemble(const Point& point, std::span<const Point> nodes);

  long double shape_;
  std::size_t order_;
  std::vector<long double> matrix_, right_side_, solution_;
  std::vector<double> factors_, inverse_, work_;
  std::vector<int> pivots_;
};

/// Returns the nodes' RMS spread along their thinnest direction, divided by their RMS distance from the point. It is
/// below about 1e-8 if they lie in one plane (in 2D, on one line), and so leave a linear term undetermined.
double thickness(const Point& point, std::span<const Point> nodes, std::size_t dimensions);

}  // namespace gpuqual::rbf::testbed
