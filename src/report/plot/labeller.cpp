#include "report/plot/labeller.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace gpuqual {
namespace {

constexpr double marker_radius = 5;

Spot nearest_in(const Box& box, Spot to) {
  return {std::clamp(to.x, box.low.x, box.high.x), std::clamp(to.y, box.low.y, box.high.y)};
}

double distance(Spot a, Spot b) { return std::hypot(a.x - b.x, a.y - b.y); }

bool meet(const Box& a, const Box& b) {
  return a.low.x < b.high.x && b.low.x < a.high.x && a.low.y < b.high.y && b.low.y < a.high.y;
}

Box box_around(Spot a, Spot b) {
  return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
}

/// Returns a box of the given size that extends from `anchor` in `direction`.
Box box_beyond(Spot anchor, Spot direction, Spot size) {
  const auto share = [](double along) { return along == 0 ? 0.5 : static_cast<double>(along < 0); };
  const Spot low{anchor.x - share(direction.x) * size.x, anchor.y - share(direction.y) * size.y};
  return {low, {low.x + size.x, low.y + size.y}};
}

}  // namespace

bool Labeller::is_free(const Box& box, Spot own, double clearance) const {
  if (box.low.x < area_.low.x || box.low.y < area_.low.y || box.high.x > area_.high.x || box.high.y > area_.high.y)
    return false;
  const auto in_the_way = [&](Spot marker) {
    return distance(marker, own) > 0 && distance(marker, nearest_in(box, marker)) < clearance;
  };
  return std::ranges::none_of(labels_, [&](const Box& other) { return meet(box, other); }) &&
         std::ranges::none_of(markers_, in_the_way);
}

void Labeller::label(Spot marker, std::string_view text) {
  constexpr double adjacent = marker_radius + 2;
  constexpr auto directions =
      std::to_array<Spot>({{1, 0}, {-1, 0}, {0, -1}, {0, 1}, {0.8, -0.6}, {-0.8, -0.6}, {0.8, 0.6}, {-0.8, 0.6}});
  const Spot size{width_of(text) * 0.92, 12};
  for (const double reach : {adjacent, 16.0, 26.0, 36.0}) {
    for (const auto direction : directions) {
      const auto along = [&](double length) {
        return Spot{marker.x + direction.x * length, marker.y + direction.y * length};
      };
      const auto box = box_beyond(along(reach), direction, size);
      const bool led = reach > adjacent;
      if (!is_free(box, marker, led ? adjacent : 2 * adjacent)) continue;
      const auto leader = box_around(along(2 * marker_radius), along(reach));
      if (led && !is_free(leader, marker, marker_radius - 1)) continue;
      std::string line;
      if (led) add_line(line, along(marker_radius), along(reach - 1));
      canvas_.path(line, "frame");
      canvas_.text({(box.low.x + box.high.x) / 2, box.high.y - 2}, text, "middle small");
      labels_.push_back(box);
      if (led) labels_.push_back(leader);
      return;
    }
  }
}

}  // namespace gpuqual
