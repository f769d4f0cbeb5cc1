#include "kernels/terrain/terraces.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "kernels/image/distance.hpp"
#include "kernels/image/pieces.hpp"
#include "kernels/parallel.hpp"
#include "kernels/terrain/level_area.hpp"
#include "kernels/terrain/treads.hpp"

namespace flowbake {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();
constexpr size_t kLeastLakeCells = 100;

/// Calls visit(x, level) for each cell of a row, with the level near its height or null.
template <typename Visit>
void for_each_level(const Grid<float>& heights, int y, const Terraces& terraces, const Visit& visit) {
  const TerraceLevel* level = nullptr;
  for (int x = 0; x < heights.width(); ++x) {
    if (x == 0 || heights(x, y) != heights(x - 1, y)) level = terraces.level_near(heights(x, y));
    visit(x, level);
  }
}

/// Whether the cell is in some square of this side whose cells all have its value.
template <typename T>
bool in_even_square(const Grid<T>& grid, int x, int y, int side) {
  const auto is_even = [&](int left, int top) {
    if (!grid.contains(left, top) || !grid.contains(left + side - 1, top + side - 1)) return false;
    for (int i = 0; i < side * side; ++i) {
      if (grid(left + i % side, top + i / side) != grid(x, y)) return false;
    }
    return true;
  };
  for (int i = 0; i < side * side; ++i) {
    if (is_even(x - i % side, y - i / side)) return true;
  }
  return false;
}

/// Cells to the nearest ground that lies exactly on the levels. A lone cell may do so by chance.
Plane distance_to_rounded_ground(const Grid<float>& heights, const Terraces& terraces) {
  Grid<bool> on_level(heights.width(), heights.height());
  parallel_for(heights.height(), [&](int y) {
    for_each_level(heights, y, terraces, [&](int x, const TerraceLevel* level) {
      on_level(x, y) = level != nullptr && terraces.lies_on(*level, heights(x, y));
    });
  });
  Plane elsewhere(heights.width(), heights.height());
  parallel_for(elsewhere.tile_count(), [&](int t) {
    elsewhere.for_each_cell(t, [&](int x, int y, int i) {
      if (!on_level(x, y) || !in_even_square(on_level, x, y, 2)) elsewhere.touch(t)[i] = 1;
    });
  });
  return distance_to_dry(elsewhere, {1, 1}, false);
}

Treads find_treads(const Grid<float>& heights, const Terraces& terraces, float sea_level) {
  const Plane distance = distance_to_rounded_ground(heights, terraces);
  const auto reach = static_cast<float>(2 * terraces.riser_cells + 1);  // and it fades over as much again
  const float most = terraces.riser_cells > 1 ? 0.65F : 0.5F;           // of a step; enlarging may overshoot
  Treads treads{{heights.width(), heights.height()}, {heights.width(), heights.height()}};
  parallel_for(heights.height(), [&](int y) {
    for_each_level(heights, y, terraces, [&](int x, const TerraceLevel* level) {
      const float height = heights(x, y);
      const float share = std::min(1.0F, (2 * reach + 1 - distance(x, y)) / (reach + 1));
      // Ground that was levelled between two levels, such as a lake or a yard, is no riser.
      const bool moves = level != nullptr && share > 0 && height > sea_level &&
                         (std::abs(height - level->height) < level->step_up / 8 || !in_even_square(heights, x, y, 3));
      treads.heights(x, y) = moves ? level->height : height;
      treads.slack(x, y) = moves ? share * most * std::max(level->step_down, level->step_up) : 0;
    });
  });
  return treads;
}

/// Broad level ground is kept from moving, and a lake from tilting toward its outlet.
void spare_level_areas(const Terraces& terraces, Treads& treads, Grid<float>& to_lower) {
  constexpr float kLeastWidth = 8;
  std::vector<std::vector<std::pair<const TerraceLevel*, uint32_t>>> rows(to_lower.height());
  parallel_for(to_lower.height(), [&](int y) {
    float listed = NAN;  // the level of this run of cells, once it is
    for (auto i = static_cast<uint32_t>(to_lower.index(0, y)); i < to_lower.index(0, y + 1); ++i) {
      if (treads.heights[i] == listed) continue;
      listed = NAN;
      if (to_lower[i] < kLeastWidth || treads.slack[i] == 0) continue;
      const TerraceLevel* level = terraces.level_near(treads.heights[i]);
      if (to_lower[i] == kFar && !level->is_broad) continue;
      rows[y].emplace_back(level, i);
      listed = treads.heights[i];
    }
  });
  // Areas of different levels share no cell.
  std::vector<std::vector<uint32_t>> starts(terraces.levels.size());
  for (const auto& row : rows) {
    for (const auto& [level, cell] : row) starts[level - terraces.levels.data()].push_back(cell);
  }
  Grid<bool> seen(to_lower.width(), to_lower.height(), false);
  parallel_for(static_cast<int>(starts.size()), [&](int level) {
    for (const uint32_t start : starts[level]) {
      if (seen[start]) continue;
      const LevelArea area = level_area(treads.heights, start, seen);
      if (terraces.levels[level].is_broad && 20 * area.cells.size() > to_lower.size()) {
        for (const uint32_t cell : area.cells) treads.slack[cell] = 0;
      } else if (area.cells.size() >= kLeastLakeCells && area.is_enclosed()) {
        for (const uint32_t cell : area.cells) to_lower[cell] = kFar;
      }
    }
  });
}

/// The mean of opposite neighbours keeps a plane as it is, also along the border.
void relax(const Grid<float>& from, const Grid<float>& stored, const Grid<float>& slack, Grid<float>& to) {
  const int width = from.width();
  parallel_for(from.height(), [&](int y) {
    const float* here = from.row(y);
    float* change = to.row(y);
    std::fill_n(change, width, 0.0F);
    for (int k = 0; k < 8; k += 2) {
      const int dx = kNeighbourX[k];
      const int dy = kNeighbourY[k];
      if (!from.contains(0, y + dy) || !from.contains(0, y - dy)) continue;
      const float* ahead = from.row(y + dy);
      const float* behind = from.row(y - dy);
      for (int x = std::abs(dx); x < width - std::abs(dx); ++x) {
        const float bend = ((ahead[x + dx] - here[x]) + (behind[x - dx] - here[x])) / 9;
        change[x] += bend == bend ? bend : 0;
      }
    }
    const float* height = stored.row(y);
    const float* most = slack.row(y);
    for (int x = 0; x < width; ++x) {
      change[x] = std::min(std::max(here[x] + change[x], height[x] - most[x]), height[x] + most[x]);
    }
  });
}

void smooth_piece(Grid<float>& heights, const Terraces& terraces, float sea_level) {
  Treads treads = find_treads(heights, terraces, sea_level);
  Grid<float> to_lower = distance_to_edge(treads, -1);
  spare_level_areas(terraces, treads, to_lower);
  const Grid<float> to_higher = distance_to_edge(treads, 1);

  constexpr float kLoneEdgeReach = 12;  // stands in for the missing edge of a summit or a floor
  Grid<float> sloped = std::move(treads.heights);
  parallel_for(heights.height(), [&](int y) {
    for_each_level(heights, y, terraces, [&](int x, const TerraceLevel* level) {
      const float down = to_lower(x, y) == kFar ? kLoneEdgeReach : to_lower(x, y);
      const float up = to_higher(x, y) == kFar ? kLoneEdgeReach : to_higher(x, y);
      sloped(x, y) = treads.slack(x, y) == 0
                         ? heights(x, y)
                         : level->height + (level->step_up * down - level->step_down * up) / (2 * (down + up));
    });
  });
  // Enlarged contours have larger corners to round off.
  const int rounds = std::clamp(2 * terraces.riser_cells, 4, 16);
  Grid<float>& scratch = to_lower;
  for (int round = 0; round < rounds; ++round) {
    relax(sloped, heights, treads.slack, scratch);
    relax(scratch, heights, treads.slack, sloped);
  }
  heights = std::move(sloped);
}

}  // namespace

void smooth_terraces(Grid<float>& heights, const Terraces& terraces, float sea_level) {
  if (terraces.levels.empty()) return;
  filter_in_pieces(heights, piece_side(heights), [&](Grid<float>& piece) { smooth_piece(piece, terraces, sea_level); });
}

}  // namespace flowbake
