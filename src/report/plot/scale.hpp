#pragma once

#include <string>
#include <vector>

namespace gpuqual {

/// Where values lie along an axis. A linear one starts at 0.
class Scale {
 public:
  explicit Scale(bool logarithmic) : logarithmic_(logarithmic) {}

  [[nodiscard]] bool can_show(double value) const;
  /// Widens it if need be, and if it can.
  void include(double value);
  /// From 0 at one end to 1 at the other, with a margin around the values that it includes.
  [[nodiscard]] double share(double value) const;
  /// Round values within it.
  [[nodiscard]] std::vector<double> ticks(int most) const;

 private:
  struct Span {
    double low = 0;
    double high = 0;
  };

  /// In logarithms, if it is logarithmic.
  [[nodiscard]] Span span() const;

  bool logarithmic_;
  bool empty_ = true;
  Span values_;  // as span() gives them
};

/// "0.02", "500", "20k", "1e-6"
std::string tick_text(double value);

}  // namespace gpuqual
