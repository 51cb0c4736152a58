#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "workloads/windows/reference/correlation/transforms.hpp"
#include "workloads/windows/reference/correlation/verify.hpp"
#include "workloads/windows/reference/extraction/reference.hpp"

namespace gpuqual::windows {

/// The circular correlation of a pair of windows.
struct Plane {
  /// The status is `found`, `blank` or `not_finite`. The other members are set only if it is `found`.
  Status status = Status::found;
  Size size;
  /// The plane in row-major order, with zero shift at (rows / 2, columns / 2).
  std::span<const double> values;
  /// A bound on the change in any value that rounding in the problem's precision can cause.
  double error = 0;
  /// True if an intermediate value of an unnormalised transform could overflow in the problem's precision.
  bool may_overflow = false;
};

/// Computes reference planes in double. The constructor plans with FFTW, so only one thread may run it at a time.
class PlaneReference {
 public:
  explicit PlaneReference(const Problem& problem);

  /// An upper bound on the memory of that many PlaneReference objects.
  static std::uint64_t bytes(const Problem& problem, std::uint64_t objects);

  /// Correlates the pair of windows at `origin`. The returned `values` are valid until the next call.
  Plane correlate(ImagePair images, Origin origin);

 private:
  /// The L2 norm of a preprocessed window, and a bound on the L2 norm of its rounding error.
  struct Norms {
    double window;
    double error;
  };

  [[nodiscard]] Norms preprocess(std::span<double> window) const;
  [[nodiscard]] std::span<const double> transform() const;

  Problem problem_;
  Preprocessor preprocessor_;
  PairTransforms<double> transforms_;
  double relative_error_;
  double taper_norm_ = 0;
};

}  // namespace gpuqual::windows
