#include <algorithm>
#include <map>
#include <optional>

#include "analysis/ranges.hpp"
#include "report/plot/canvas.hpp"
#include "report/plot/scale.hpp"

namespace gpuqual {
namespace {

constexpr double row_height = 20;
constexpr double group_gap = 6;
constexpr double widest_label = 190;
constexpr double widest_text = 150;
constexpr double row_gap = 10;

/// Draws a `RowChart` in three columns: labels, dots and formatted values.
class RowDrawing {
 public:
  explicit RowDrawing(const RowChart& chart)
      : chart_(chart), canvas_(chart.heading), scale_(chart.x.logarithmic), y_(canvas_.top()) {
    double labels = 0;
    double texts = 0;
    for (const auto& group : chart.groups) {
      for (const auto& row : group.rows) {
        scale_.include(row.value);
        labels = std::max(labels, width_of(row.label));
        texts = std::max(texts, width_of(row.text));
      }
    }
    left_ = plot_margin + std::min(labels, widest_label) + row_gap;
    right_ = plot_width - plot_margin - std::min(texts, widest_text) - row_gap;
    ticks_ = scale_.ticks(std::max(2, static_cast<int>((right_ - left_) / 56)));
  }

  Plot draw() && {
    for (const auto& group : chart_.groups) draw_group(group);
    canvas_.path(grid_, "rule");
    canvas_.path(joins_, "frame");
    for (const auto& [marker, data] : markers_) canvas_.markers(data, marker);
    canvas_.tick_labels(map_to_vector(ticks_, [&](double tick) { return std::pair(across(tick), tick_text(tick)); }),
                        y_ + 15);
    canvas_.text({(left_ + right_) / 2, y_ + 35}, chart_.x.title, "middle");
    return std::move(canvas_).finish(y_ + 46);
  }

 private:
  [[nodiscard]] double across(double value) const { return left_ + scale_.share(value) * (right_ - left_); }

  void draw_group(const RowChart::Group& group) {
    y_ += group_gap + row_height;
    y_ += canvas_.paragraph({plot_margin, y_ - 6}, group.title, (plot_width - 2 * plot_margin) / bold_scale, "strong");
    const double top = y_;
    std::optional<Position> previous;
    for (const auto& row : group.rows) {
      y_ += row_height;
      const double middle = y_ - row_height / 2;
      canvas_.text({plot_width - plot_margin, y_ - 6}, fitted(row.text, widest_text), "end");
      y_ += canvas_.paragraph({plot_margin, y_ - 6}, row.label, widest_label);
      if (!scale_.can_show(row.value)) continue;
      const Position at{across(row.value), middle};
      if (chart_.joined && previous) add_line(joins_, *previous, at);
      if (!chart_.joined) add_line(grid_, {left_, at.y}, at);
      add_marker(markers_[row.marker], row.marker, at);
      previous = at;
    }
    for (const double tick : ticks_) add_line(grid_, {across(tick), top}, {across(tick), y_});
  }

  const RowChart& chart_;
  Canvas canvas_;
  Scale scale_;
  double y_;
  double left_ = 0;
  double right_ = 0;
  std::vector<double> ticks_;
  std::string grid_;
  std::string joins_;
  std::map<Marker, std::string> markers_;
};

}  // namespace

Plot draw(const RowChart& chart) { return RowDrawing(chart).draw(); }

}  // namespace gpuqual
