#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/grid.hpp"

namespace flowbake {

/// The cells joined to `start`, also by a corner, that `belongs` accepts, with `start` first. Marks them in `seen`,
/// which has one for each cell of the grid and is read only where a cell belongs.
template <typename Seen, typename Belongs>
std::vector<uint32_t> flood_fill(const Grid<float>& grid, uint32_t start, Seen& seen, const Belongs& belongs) {
  const auto width = static_cast<uint32_t>(grid.width());
  std::vector<uint32_t> cells;
  std::vector<std::pair<uint32_t, uint32_t>> runs;  // along rows, each with the cell at either end
  const auto take = [&](uint32_t i) {
    seen[i] = true;
    cells.push_back(i);
  };
  const auto is_open = [&](uint32_t i) { return belongs(i) && !seen[i]; };
  const auto take_run = [&](uint32_t seed) {
    const uint32_t row = seed - seed % width;
    uint32_t first = seed;
    uint32_t last = seed;
    take(seed);
    while (first > row && is_open(first - 1)) take(--first);
    while (last + 1 < row + width && is_open(last + 1)) take(++last);
    runs.emplace_back(first > row ? first - 1 : first, std::min(last + 1, row + width - 1));
    return last;
  };
  for (take_run(start); !runs.empty();) {
    const auto [first, last] = runs.back();
    runs.pop_back();
    for (const uint32_t step : {0 - width, width}) {
      for (uint32_t i = first + step; first + step < grid.size() && i <= last + step; ++i) {
        if (is_open(i)) i = take_run(i);
      }
    }
  }
  return cells;
}

}  // namespace flowbake
