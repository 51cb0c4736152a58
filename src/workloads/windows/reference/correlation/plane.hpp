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
  /// `blank` or `not_finite` if the pixels decide it, and then nothing else is set. Otherwise `found`.
  Status status = Status::found;
  Size size;
  /// Row after row, with a shift of zero at (rows / 2, columns / 2).
  std::span<const double> values;
  /// The most that rounding in the problem's precision may change a value.
  double error = 0;
  /// Whether an unnormalised transform could exceed the precision's range on the way.
  bool may_overflow = false;
};

/// Correlates one pair of windows after another, in double. Only one thread may make one at a time.
class PlaneReference {
 public:
  explicit PlaneReference(const Problem& problem);

  static std::uint64_t bytes(const Problem& problem, std::uint64_t objects);

  /// The values last until the next call.
  Plane correlate(ImagePair images, Origin origin);

 private:
  /// 2-norms of a window as it is transformed, and of what rounding may have added to it.
  struct Norms {
    double window;
    double error;
  };

  [[nodiscard]] Norms prepare(std::span<double> window) const;
  [[nodiscard]] std::span<const double> transform() const;

  Problem problem_;
  Preparation preparation_;
  PairTransforms<double> transforms_;
  double relative_error_;
  double taper_norm_ = 0;
};

}  // namespace gpuqual::windows
