#include "kernels/rivers/ribbons.hpp"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/rivers/ribbons.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flowbake::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Keeps, for each cell in rows [top, bottom) of a tile, the nearer of this segment and what it has. The segment's
// ends are in metres from the centre of the tile's first cell.
void measure_segment(Point a, Point b, double reach, float number, Spacing spacing, int top, int bottom, float* squared,
                     float* segment, float* fraction) {
  const hn::CappedTag<float, 16> d;
  const auto set = [&](double value) { return hn::Set(d, static_cast<float>(value)); };
  const Point span = b - a;
  const Point per_length = span * (1 / std::max(1e-12, dot(span, span)));
  for (int x = 0; x < kTileSide; x += static_cast<int>(hn::Lanes(d))) {
    const auto right = hn::Iota(d, x) * set(spacing.x) - set(a.x);
    for (int y = top; y < bottom; ++y) {
      const auto down = set(y * spacing.y - a.y);
      const auto along = hn::Min(hn::Max(right * set(per_length.x) + down * set(per_length.y), set(0)), set(1));
      const auto off_x = right - along * set(span.x);
      const auto off_y = down - along * set(span.y);
      const auto off = off_x * off_x + off_y * off_y;
      const int i = y * kTileSide + x;
      const auto nearer = hn::And(off < hn::LoadU(d, squared + i), off < set(reach * reach));
      hn::StoreU(hn::IfThenElse(nearer, off, hn::LoadU(d, squared + i)), d, squared + i);
      hn::StoreU(hn::IfThenElse(nearer, set(number), hn::LoadU(d, segment + i)), d, segment + i);
      hn::StoreU(hn::IfThenElse(nearer, along, hn::LoadU(d, fraction + i)), d, fraction + i);
    }
  }
}

}  // namespace flowbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flowbake {
namespace {

HWY_EXPORT(measure_segment);

constexpr float kUnreached = std::numeric_limits<float>::infinity();
constexpr int kBandTiles = 1024;

struct Segment {
  int ribbon = 0;
  int number = 0;
  double reach = 0;
  int top = 0;  // rows of the grid
  int bottom = 0;
};

std::vector<std::vector<Segment>> segments_by_tile(std::span<const Ribbon> ribbons, const Plane& layout,
                                                   Spacing spacing) {
  std::vector<std::vector<Segment>> tiles(layout.tile_count());
  const auto cell = [](double at, int count) { return static_cast<int>(std::clamp<double>(at, 0, count)); };
  for (int r = 0; r < std::ssize(ribbons); ++r) {
    for (int s = 0; s + 1 < std::ssize(ribbons[r].points); ++s) {
      const Point a = ribbons[r].points[s];
      const Point b = ribbons[r].points[s + 1];
      const double reach = std::max(ribbons[r].reach[s], ribbons[r].reach[s + 1]);
      const int left = cell((std::min(a.x, b.x) - reach) / spacing.x, layout.width());
      const int right = cell((std::max(a.x, b.x) + reach) / spacing.x + 1, layout.width());
      const int top = cell((std::min(a.y, b.y) - reach) / spacing.y, layout.height());
      const int bottom = cell((std::max(a.y, b.y) + reach) / spacing.y + 1, layout.height());
      for (int y = top; y < bottom; y += kTileSide - y % kTileSide) {
        for (int x = left; x < right; x += kTileSide - x % kTileSide) {
          tiles[layout.tile_at(x, y)].push_back({r, s, reach, top, bottom});
        }
      }
    }
  }
  return tiles;
}

}  // namespace

std::vector<Point> tangents_of(const Polyline& points) {
  std::vector<Point> tangents(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    tangents[i] = unit(points[std::min(i + 1, points.size() - 1)] - points[i > 0 ? i - 1 : 0]);
  }
  return tangents;
}

void paint_ribbons(std::span<const Ribbon> ribbons, const Plane& layout, Spacing spacing,
                   const std::function<void(int, std::span<const RibbonCell>)>& paint,
                   const std::function<void(int, int)>& done) {
  const auto tiles = segments_by_tile(ribbons, layout, spacing);
  const auto paint_tile = [&](int t) {
    if (tiles[t].empty()) return;
    const Window area = layout.window(t);
    const Point origin{(area.x + 0.5) * spacing.x, (area.y + 0.5) * spacing.y};
    std::array<float, kTileCells> squared{};
    std::array<float, kTileCells> nearest{};
    std::array<float, kTileCells> fraction{};
    std::vector<RibbonCell> cells;
    cells.reserve(kTileCells);
    for (auto segment = tiles[t].begin(); segment != tiles[t].end();) {
      const int r = segment->ribbon;
      const Polyline& points = ribbons[r].points;
      squared.fill(kUnreached);
      for (; segment != tiles[t].end() && segment->ribbon == r; ++segment) {
        HWY_DYNAMIC_DISPATCH(measure_segment)
        (points[segment->number] - origin, points[segment->number + 1] - origin, segment->reach,
         static_cast<float>(segment->number), spacing, std::max(0, segment->top - area.y),
         std::min(area.height, segment->bottom - area.y), squared.data(), nearest.data(), fraction.data());
      }
      layout.for_each_cell(t, [&](int x, int y, int i) {
        if (squared[i] == kUnreached) return;
        cells.emplace_back() = {x, y, r, static_cast<int>(nearest[i]), fraction[i], std::sqrt(squared[i])};
      });
    }
    if (!cells.empty()) paint(t, cells);
  };
  const int band = (kBandTiles / std::max(1, layout.tile_columns()) + 1) * layout.tile_columns();
  for (int first = 0; first < layout.tile_count(); first += band) {
    const int end = std::min(first + band, layout.tile_count());
    parallel_for(end - first, [&](int i) { paint_tile(first + i); });
    if (done) done(first, end);
  }
}

}  // namespace flowbake
#endif
