#include "kernels/terrain/lakes.hpp"

#include "kernels/flow/hydraulic_geometry.hpp"
#include "kernels/terrain/level_area.hpp"

namespace flowbake {
namespace {

bool is_lake(LevelArea& area, const ChannelSize& river, Spacing spacing, const Grid<float>& surface,
             const Grid<float>& heights, const Grid<Exit>& exits) {
  const auto cells = static_cast<double>(area.cells.size());
  double volume = 0;
  double level_cells = 0;
  for (const uint32_t i : area.cells) {
    volume += surface[i] - heights[i];
    level_cells += surface[i] == heights[i];
    if (exits[i] == Exit::kEdge) {
      area.rim += 3;
      area.low_rim += 3;
    }
  }
  // Surveys record a lake's surface, so it shows as exactly level ground. A small shallow dip is only a rough bed.
  const bool is_surveyed = cells >= 50 && level_cells > cells / 2;
  const bool is_wide = cells >= 400 && cells * spacing.area() > 12 * river.width * river.width;
  return ((is_surveyed || is_wide) && area.is_enclosed()) || (cells >= 16 && volume > 0.25 * river.depth * cells);
}

// Rounds the staircase of whole cells into a smooth shore.
void soften_shores(Lakes& lakes, const Plane& layer) {
  constexpr int kReach = 2;
  constexpr std::array kTaps{1.0F / 16, 4.0F / 16, 6.0F / 16, 4.0F / 16, 1.0F / 16};
  constexpr int kStride = kTileSide + 2 * kReach;
  parallel_for(layer.tile_count(), [&](int t) {
    const Window area = layer.window(t);
    bool near_a_lake = layer.tile(t) != nullptr;
    for (int k = 0; k < 8; ++k) {
      const int x = area.x + kNeighbourX[k] * kTileSide;
      const int y = area.y + kNeighbourY[k] * kTileSide;
      near_a_lake |= layer.contains(x, y) && layer.tile(layer.tile_at(x, y));
    }
    if (!near_a_lake) return;
    std::array<float, size_t{kStride} * kStride> near{};
    layer.read({area.x - kReach, area.y - kReach, kStride, kStride}, near.data());
    // Beyond the border the lake goes on as it is.
    const auto inside = [&](int at, int first, int count) { return std::clamp(at, 0, count - 1) - first + kReach; };
    std::array<float, size_t{kStride} * kTileSide> row_shares{};
    std::array<float, size_t{kStride} * kTileSide> row_depths{};
    for (int k = -kReach; k <= kReach; ++k) {
      for (int x = 0; x < area.width; ++x) {
        const int column = inside(area.x + x + k, area.x, layer.width());
        for (int y = 0; y < kStride; ++y) {
          row_shares[y * kTileSide + x] += near[y * kStride + column] > 0 ? kTaps[k + kReach] : 0;
          row_depths[y * kTileSide + x] = std::max(row_depths[y * kTileSide + x], near[y * kStride + column]);
        }
      }
    }
    layer.for_each_cell(t, [&](int x, int y, int i) {
      float share = 0;
      float deepest = 0;
      for (int k = -kReach; k <= kReach; ++k) {
        const int from = inside(y + k, area.y, layer.height()) * kTileSide + x - area.x;
        share += kTaps[k + kReach] * row_shares[from];
        deepest = std::max(deepest, row_depths[from]);
      }
      // These are the shares on either side of a straight shore.
      if (share <= 5.0F / 16) return;
      lakes.wet.touch(t)[i] = std::min(1.0F, (share * 16 - 5) / 6);
      lakes.layer.touch(t)[i] = deepest * share;
    });
  });
}

}  // namespace

Lakes find_lakes(const std::vector<Reach>& reaches, const Grid<float>& surface, const Grid<float>& heights,
                 const Grid<Exit>& exits, Spacing spacing) {
  const int width = surface.width();
  Plane layer(width, surface.height());
  Lakes lakes{layer.blank(), layer.blank(), layer.blank()};
  std::vector<bool> seen(surface.size());
  for (const Reach& reach : reaches) {
    // Upstream, and parents first, so that a lake is met at its outlet with all its discharge.
    for (size_t n = reach.cells.size(); n-- > 1;) {
      const uint32_t cell = reach.cells[n];
      if (seen[cell] || surface[cell] != surface[reach.cells[n - 1]] || exits[cell] == Exit::kSea) continue;
      LevelArea area = level_area(surface, cell, seen);
      const ChannelSize river(reach.discharge[n]);
      if (!is_lake(area, river, spacing, surface, heights, exits)) continue;
      for (const uint32_t i : area.cells) {
        const auto x = static_cast<int>(i % width);
        const auto y = static_cast<int>(i / width);
        layer.touch(x, y) = static_cast<float>(river.depth);
        lakes.still.touch(x, y) = surface[i] - heights[i];
      }
    }
  }
  soften_shores(lakes, layer);
  return lakes;
}

}  // namespace flowbake
