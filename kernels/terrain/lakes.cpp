#include "kernels/terrain/lakes.hpp"

#include "kernels/terrain/hydraulic_geometry.hpp"
#include "kernels/terrain/level_area.hpp"

namespace flowbake {
namespace {

bool is_lake(LevelArea& area, double river_depth, const Grid<float>& surface, const Grid<float>& heights,
             const Grid<Exit>& exits) {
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
  // Surveys record a lake's surface, so it shows as exactly level ground. A shallow dip is only a rough bed.
  const bool is_surveyed = cells >= 50 && level_cells > cells / 2 && area.is_enclosed();
  return is_surveyed || (cells >= 16 && volume > 0.25 * river_depth * cells);
}

// Rounds the staircase of whole cells into a smooth shore.
void soften_shores(Lakes& lakes, const Plane& layer) {
  constexpr int kStride = kTileSide + 2;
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
    layer.read({area.x - 1, area.y - 1, kStride, kStride}, near.data());
    layer.for_each_cell(t, [&](int x, int y, int i) {
      // Beyond the border the lake goes on as it is.
      const std::array columns{x > 0 ? -1 : 0, 0, x + 1 < layer.width() ? 1 : 0};
      const std::array rows{y > 0 ? -kStride : 0, 0, y + 1 < layer.height() ? kStride : 0};
      const float* cell = &near[(y - area.y + 1) * kStride + x - area.x + 1];
      int share = 0;
      float deepest = 0;
      for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) {
          const float depth = cell[rows[row] + columns[column]];
          share += depth > 0 ? (1 + row % 2) * (1 + column % 2) : 0;
          deepest = std::max(deepest, depth);
        }
      }
      if (share <= 4) return;
      lakes.wet.touch(t)[i] = std::min(1.0F, static_cast<float>(share - 4) / 8);
      lakes.layer.touch(t)[i] = deepest * static_cast<float>(share) / 16;
    });
  });
}

}  // namespace

Lakes find_lakes(const std::vector<Reach>& reaches, const Grid<float>& surface, const Grid<float>& heights,
                 const Grid<Exit>& exits) {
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
      const double river_depth = ChannelSize(reach.discharge[n]).depth;
      if (!is_lake(area, river_depth, surface, heights, exits)) continue;
      for (const uint32_t i : area.cells) {
        const auto x = static_cast<int>(i % width);
        const auto y = static_cast<int>(i / width);
        layer.touch(x, y) = static_cast<float>(river_depth);
        lakes.still.touch(x, y) = surface[i] - heights[i];
      }
    }
  }
  soften_shores(lakes, layer);
  return lakes;
}

}  // namespace flowbake
