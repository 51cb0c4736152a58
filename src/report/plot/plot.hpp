#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

struct Plot {
  std::string name;  ///< Of its file, without an extension: letters, digits and hyphens.
  std::string title;
  std::string caption;
  int height = 0;
  std::string shapes;  ///< SVG elements.
};

/// For a page that has the plots' style sheet.
std::string inline_svg(const Plot& plot);
/// A file that stands alone.
std::string svg_file(const Plot& plot);

/// A colour together with a shape, so that neither has to do alone.
enum class Marker : std::uint8_t { circle, square, triangle, diamond, wedge, dot, cross, ring };

struct Axis {
  std::string title;  ///< With its unit.
  bool logarithmic = true;
};

struct Heading {
  std::string title;
  std::string subtitle;
};

struct Scatter {
  struct Point {
    double x = 0;
    double y = 0;
    std::string_view id;     ///< Of its case.
    std::string_view label;  ///< Written beside it if there is room.
  };

  struct Series {
    std::string name;
    Marker marker = Marker::circle;
    std::vector<Point> points;
  };

  /// From a point to another of the same case.
  struct Stem {
    double x = 0;
    double low = 0;
    double high = 0;
  };

  Heading heading;
  Axis x;
  Axis y;
  std::vector<Series> series;
  std::vector<Stem> stems;
  std::string level_name;  ///< Of a line across at y = 1; empty for none.

  [[nodiscard]] std::size_t points() const;
};

/// A dot for each row, on one axis.
struct RowChart {
  struct Row {
    std::string label;
    double value = 0;
    std::string text;  ///< The value in words.
    Marker marker = Marker::circle;
  };

  struct Group {
    std::string title;
    std::vector<Row> rows;
  };

  Heading heading;
  Axis x;
  std::vector<Group> groups;
  bool joined = false;  ///< A line runs through the rows of a group.
};

/// Both leave out what their axes cannot show, such as NaN or the logarithm of 0.
Plot draw(const Scatter& scatter);
Plot draw(const RowChart& chart);

}  // namespace gpuqual
