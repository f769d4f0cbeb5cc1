#include <algorithm>
#include <array>

#include "bake/write/preview/layers.hpp"

namespace flowbake {
namespace {

// In pixels.
constexpr int kSearchCell = 32;
constexpr double kArrowGap = 72;
constexpr int kHalfLength = 10;
constexpr int kMargin = kHalfLength + 4;
constexpr double kSlowest = 0.004;  // half a code of the texture

struct Site {
  Point at;
  double merit = 0;
};

/// The middle of a stream is best, and a wide, fast stream better than a thin one.
double merit_at(const WaterView& water, int x, int y) {
  if (water.cover(x, y) < 0.45F) return 0;
  const double speed = length(water.velocity(x, y));
  if (speed < kSlowest) return 0;
  double room = water.cover(x, y);
  for (const int reach : {1, 3, 7}) {
    room +=
        water.cover(x - reach, y) + water.cover(x + reach, y) + water.cover(x, y - reach) + water.cover(x, y + reach);
  }
  return room + speed;
}

/// The best place in each cell that has moving water, best first.
std::vector<Site> find_sites(const WaterView& water) {
  const int width = water.cover.width();
  const int height = water.cover.height();
  Grid<Site> cells(width / kSearchCell + 1, height / kSearchCell + 1);
  parallel_for(cells.height(), [&](int row) {
    for (int y = std::max(kMargin, row * kSearchCell); y < std::min(height - kMargin, (row + 1) * kSearchCell); ++y) {
      for (int x = kMargin + y % 2; x < width - kMargin; x += 2) {
        Site& best = cells(x / kSearchCell, row);
        const double merit = merit_at(water, x, y);
        if (merit > best.merit) best = {{x + 0.5, y + 0.5}, merit};
      }
    }
  });
  std::vector<Site> sites;
  std::ranges::copy_if(cells.cells(), std::back_inserter(sites), [](const Site& site) { return site.merit > 0; });
  std::ranges::stable_sort(sites, std::greater(), &Site::merit);
  return sites;
}

/// Follows the flow, and goes straight on where that ends or turns back.
Polyline trace(const WaterView& water, Point at, double way) {
  const auto heading_at = [&](Point p) {
    return unit(water.velocity(static_cast<int>(p.x), static_cast<int>(p.y))) * way;
  };
  Polyline line{at};
  Point heading = heading_at(at);
  for (int step = 0; step < kHalfLength; ++step) {
    const Point next = heading_at(line.back());
    if (dot(next, heading) > 0.5) heading = next;
    line.push_back(line.back() + heading);
  }
  return line;
}

void draw_arrow(const WaterView& water, Point at, Picture& picture) {
  const Polyline ahead = trace(water, at, 1);
  const Point tip = ahead.back();
  const Point back = unit(ahead[kHalfLength / 2] - tip) * 5.5;
  const Point side = Point{back.y, -back.x} * 0.6;
  const std::array figure{trace(water, at, -1), ahead, Polyline{tip + back + side, tip, tip + back - side}};
  stroke(picture, figure, {kBackdrop, 3.8, 0.55F});
  stroke(picture, figure, {kWhite, 1.6, 1});
}

}  // namespace

void draw_arrows(const WaterView& water, Picture& picture) {
  std::vector<Point> taken;
  for (const Site& site : find_sites(water)) {
    if (std::ranges::any_of(taken, [&](Point other) { return length(other - site.at) < kArrowGap; })) continue;
    taken.push_back(site.at);
  }
  // They are too far apart to share a pixel.
  parallel_for(static_cast<int>(taken.size()), [&](int i) { draw_arrow(water, taken[i], picture); });
}

}  // namespace flowbake
