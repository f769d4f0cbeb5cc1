#pragma once

#include <vector>

#include "kernels/terrain/flood_fill.hpp"
#include "kernels/terrain/neighbours.hpp"

namespace flowbake {

/// Connected cells of exactly one height.
struct LevelArea {
  std::vector<uint32_t> cells;
  size_t rim = 0;      // steps from one of its cells to a cell of another height
  size_t low_rim = 0;  // those that lead down

  /// Whether it lies in a hollow, as a lake does and a terrace does not.
  [[nodiscard]] bool is_enclosed() const { return 12 * low_rim < rim; }
};

/// The area around `start`. Marks its cells in `seen`, which has one for each cell of the grid.
template <typename Seen>
LevelArea level_area(const Grid<float>& heights, size_t start, Seen& seen) {
  const float level = heights[start];
  std::vector<uint32_t> cells =
      flood_fill(heights, static_cast<uint32_t>(start), seen, [&](size_t i) { return heights[i] == level; });
  size_t rim = 0;
  size_t low_rim = 0;
  for (const uint32_t cell : cells) {
    for_each_neighbour(heights, cell, [&](int, size_t i) {
      rim += heights[i] != level;
      low_rim += heights[i] < level;
    });
  }
  return {std::move(cells), rim, low_rim};
}

}  // namespace flowbake
