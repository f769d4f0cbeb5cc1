#pragma once

#include <vector>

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
inline LevelArea level_area(const Grid<float>& heights, size_t start, std::vector<bool>& seen) {
  LevelArea area{{static_cast<uint32_t>(start)}};
  const float level = heights[start];
  seen[start] = true;
  for (size_t next = 0; next < area.cells.size(); ++next) {
    for_each_neighbour(heights, area.cells[next], [&](int, size_t i) {
      if (heights[i] != level) {
        ++area.rim;
        area.low_rim += heights[i] < level;
      } else if (!seen[i]) {
        seen[i] = true;
        area.cells.push_back(static_cast<uint32_t>(i));
      }
    });
  }
  return area;
}

}  // namespace flowbake
