#include "report/plot/canvas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/assets.hpp"
#include "report/escape.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr double character_width = 6.9;

std::string whole(double coordinate) { return std::to_string(std::lround(coordinate)); }

void add_position(std::string& path, char command, Position at) {
  path.append(1, command).append(whole(at.x)).append(" ").append(whole(at.y));
}

std::string class_of(Marker marker) { return "m" + std::to_string(static_cast<int>(marker)); }

std::string svg_of(const Plot& plot, std::string_view attributes, std::string_view prelude) {
  return fmt::format(R"(<svg{} class="plot" viewBox="0 0 {} {}" role="img" aria-label="{}">{}{}</svg>)", attributes,
                     plot_width, plot.height, markup_text(plot.title), prelude, plot.shapes);
}

}  // namespace

double width_of(std::string_view text) {
  const auto characters = std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0U) != 0x80U; });
  const auto broad = std::ranges::count_if(text, [](char c) { return c == 'm' || c == 'M' || c == 'W'; });
  return (static_cast<double>(characters) + 0.5 * static_cast<double>(broad)) * character_width;
}

std::string fitted(std::string_view text, double width) {
  if (width_of(text) <= width) return std::string(text);
  return abridged(text, std::max<std::size_t>(static_cast<std::size_t>(width / character_width), 6) - 2);
}

void add_line(std::string& path, Position from, Position to) {
  add_position(path, 'M', from);
  add_position(path, 'L', to);
}

void add_marker(std::string& path, Marker marker, Position at) {
  // All outlines run clockwise, so that two overlapping markers in one path leave no hole.
  constexpr std::array outlines{"m-4 0a4 4 0 118 0 4 4 0 11-8 0",
                                "m-3.5-3.5h7v7h-7z",
                                "m0-5l5 9h-10z",
                                "m0-5l5 5-5 5-5-5z",
                                "m-5-4h10l-5 9z",
                                "m-3 0a3 3 0 116 0 3 3 0 11-6 0",
                                "m-4-4l8 8m0-8l-8 8",
                                "m-6 0a6 6 0 1112 0 6 6 0 11-12 0"};
  add_position(path, 'M', at);
  path += outlines.at(static_cast<std::size_t>(marker));
}

Canvas::Canvas(const Heading& heading)
    : plot_{.title =
                heading.subtitle.empty() ? heading.title : fmt::format("{} ({})", heading.title, heading.subtitle)},
      top_(heading.subtitle.empty() ? 30 : 48) {
  constexpr double room = plot_width - 2 * plot_margin;
  constexpr double title_scale = 1.12;
  text({plot_margin, 22}, fitted(heading.title, room / title_scale), "title");
  if (!heading.subtitle.empty()) text({plot_margin, 40}, fitted(heading.subtitle, room), "faint");
}

void Canvas::text(Position at, std::string_view words, std::string_view style) {
  auto& svg = plot_.shapes;
  svg.append("<text x=\"").append(whole(at.x)).append("\" y=\"").append(whole(at.y));
  svg.append(style.empty() ? "" : "\" class=\"").append(style).append("\">");
  append_markup(svg, words);
  svg += "</text>";
}

void Canvas::upright_text(Position at, std::string_view words) {
  plot_.shapes += fmt::format(R"svg(<text transform="translate({} {}) rotate(-90)" class="middle">{}</text>)svg",
                              whole(at.x), whole(at.y), markup_text(words));
}

void Canvas::path(std::string_view data, std::string_view style) {
  if (!data.empty()) plot_.shapes.append("<path class=\"").append(style).append("\" d=\"").append(data).append("\"/>");
}

void Canvas::markers(std::string_view data, Marker marker) { path(data, class_of(marker)); }

void Canvas::case_marker(Position at, Marker marker, std::string_view id) {
  std::string data;
  add_marker(data, marker, at);
  plot_.shapes +=
      fmt::format(R"(<path class="{} case" d="{}"><title>{}</title></path>)", class_of(marker), data, markup_text(id));
}

Plot Canvas::finish(double height) && {
  plot_.height = static_cast<int>(height);
  return std::move(plot_);
}

std::string inline_svg(const Plot& plot) { return svg_of(plot, "", ""); }

std::string svg_file(const Plot& plot) {
  constexpr double enlargement = 1.25;
  const auto attributes = fmt::format(R"( xmlns="http://www.w3.org/2000/svg" width="{}" height="{}")",
                                      whole(plot_width * enlargement), whole(plot.height * enlargement));
  // The file has its own background, since the page around it may be light or dark whatever the system prefers.
  return svg_of(
             plot, attributes,
             fmt::format(R"(<style>{}</style><rect class="paper" width="100%" height="100%" rx="6"/>)", plot_css())) +
         '\n';
}

}  // namespace gpuqual
