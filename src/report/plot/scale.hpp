#pragma once

#include <string>
#include <vector>

namespace gpuqual {

/// Maps values to positions along an axis. A linear axis starts at 0.
class Scale {
 public:
  explicit Scale(bool logarithmic) : logarithmic_(logarithmic) {}

  [[nodiscard]] bool can_show(double value) const;
  /// Widens the axis to include `value`, unless the value cannot be shown.
  void include(double value);
  /// Returns a value's position from 0 to 1. The axis has a margin around the values that it includes.
  [[nodiscard]] double share(double value) const;
  /// Returns round values within the axis, aiming for at most `most` of them.
  [[nodiscard]] std::vector<double> ticks(int most) const;

 private:
  struct Span {
    double low = 0;
    double high = 0;
  };

  /// Returns the ends of the axis, as base-10 logarithms if the axis is logarithmic.
  [[nodiscard]] Span span() const;

  bool logarithmic_;
  bool empty_ = true;
  Span values_;  // in the same units as span()
};

/// Formats a tick label, such as "0.02", "500", "20k" or "1e-6".
std::string tick_text(double value);

}  // namespace gpuqual
