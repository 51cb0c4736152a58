#pragma once

#include <string>
#include <string_view>

#include "report/plot/plot.hpp"

namespace gpuqual {

/// Narrow, so that its text can still be read on a phone.
inline constexpr double plot_width = 480;
inline constexpr double plot_margin = 12;

struct Spot {
  double x = 0;
  double y = 0;
};

/// About what a text takes in the plots' font.
double width_of(std::string_view text);
/// With its end cut off if it is wider.
std::string fitted(std::string_view text, double width);

/// Parts of a path's data.
void add_line(std::string& path, Spot from, Spot to);
void add_marker(std::string& path, Marker marker, Spot at);

/// SVG elements, styled by the classes of plot.css. It escapes all text.
class Canvas {
 public:
  explicit Canvas(const Heading& heading);

  /// Where the space below the heading starts.
  [[nodiscard]] double top() const { return top_; }

  void text(Spot at, std::string_view words, std::string_view style = "");
  /// Centred, and read upwards.
  void upright_text(Spot at, std::string_view words);
  void path(std::string_view data, std::string_view style);
  void markers(std::string_view data, Marker marker);
  /// One that names its case, and leads to it.
  void case_marker(Spot at, Marker marker, std::string_view id);

  Plot finish(double height) &&;

 private:
  Plot plot_;
  double top_ = 0;
};

}  // namespace gpuqual
