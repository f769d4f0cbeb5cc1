#include "bake/write/preview/picture.hpp"

namespace flowbake {

void stroke(Picture& picture, std::span<const Polyline> lines, const Pen& pen) {
  const double reach = pen.width / 2 + 0.5;
  Point low{INFINITY, INFINITY};
  Point high{-INFINITY, -INFINITY};
  for (const Polyline& line : lines) {
    for (const Point point : line) {
      low = {std::min(low.x, point.x - reach), std::min(low.y, point.y - reach)};
      high = {std::max(high.x, point.x + reach), std::max(high.y, point.y + reach)};
    }
  }
  if (low.x > high.x) return;
  for (int y = std::max(0, static_cast<int>(low.y)); y < picture.height() && y < high.y; ++y) {
    for (int x = std::max(0, static_cast<int>(low.x)); x < picture.width() && x < high.x; ++x) {
      double distance = reach;
      for (const Polyline& line : lines) {
        for (size_t i = 1; i < line.size(); ++i) {
          distance = std::min(distance, distance_to_segment({x + 0.5, y + 0.5}, line[i - 1], line[i]));
        }
      }
      picture(x, y) = mix(picture(x, y), pen.colour, saturate(static_cast<float>(reach - distance)) * pen.opacity);
    }
  }
}

}  // namespace flowbake
