#pragma once

#include <string>
#include <string_view>

#include "report/plot/plot.hpp"

namespace gpuqual {

/// Plots are narrow, so that their text is still readable on a phone.
inline constexpr double plot_width = 480;
inline constexpr double plot_margin = 12;

struct Position {
  double x = 0;
  double y = 0;
};

/// Estimates the width of text in the plots' font, in SVG units.
double width_of(std::string_view text);
/// Truncates text to fit `width`.
std::string fitted(std::string_view text, double width);

/// These two append to the `d` attribute of an SVG path.
void add_line(std::string& path, Position from, Position to);
void add_marker(std::string& path, Marker marker, Position at);

/// Collects the SVG elements of a plot, styled by the classes in plot.css. It escapes all text.
class Canvas {
 public:
  explicit Canvas(const Heading& heading);

  /// Returns the y coordinate just below the heading.
  [[nodiscard]] double top() const { return top_; }

  void text(Position at, std::string_view words, std::string_view style = "");
  /// Draws centred text that is rotated to read upwards.
  void upright_text(Position at, std::string_view words);
  void path(std::string_view data, std::string_view style);
  void markers(std::string_view data, Marker marker);
  /// Draws a marker that shows its case id as a tooltip, and opens the case when clicked.
  void case_marker(Position at, Marker marker, std::string_view id);

  Plot finish(double height) &&;

 private:
  Plot plot_;
  double top_ = 0;
};

}  // namespace gpuqual
