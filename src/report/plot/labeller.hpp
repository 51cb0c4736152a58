#pragma once

#include <string_view>
#include <vector>

#include "report/plot/canvas.hpp"

namespace gpuqual {

struct Box {
  Spot low;
  Spot high;
};

/// Places labels where they hide nothing. A label that could be mistaken for another marker's gets a leader line.
class Labeller {
 public:
  /// Labels stay within `area`.
  Labeller(Canvas& canvas, Box area, std::vector<Spot> markers)
      : canvas_(canvas), area_(area), markers_(std::move(markers)) {}

  /// Does nothing if there is no room.
  void label(Spot marker, std::string_view text);

 private:
  [[nodiscard]] bool is_free(const Box& box, Spot own, double clearance) const;

  Canvas& canvas_;
  Box area_;
  std::vector<Spot> markers_;
  std::vector<Box> labels_;
};

}  // namespace gpuqual
