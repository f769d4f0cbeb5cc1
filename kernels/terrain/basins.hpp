// The basin graph of Cordonnier, Bovy and Braun (2019): a basin for each pit, and a pass between neighbouring basins.
#pragma once

#include <span>
#include <vector>

#include "kernels/terrain/descent.hpp"

namespace flowbake {

struct Pass {
  uint32_t from = 0;
  uint32_t to = 0;
  float height = 0;
};

/// In parts, which threads take side by side.
using Passes = std::vector<std::vector<Pass>>;

/// Basin 0 is all that drains off the terrain, and the cells with no ground. Returns the number of basins.
uint32_t label_basins(const Grid<float>& heights, const Routes& routes, std::span<uint32_t> basins);

/// Holds the lowest pass between each pair of neighbouring basins, and some higher ones.
Passes find_passes(const Grid<float>& heights, std::span<const uint32_t> basins);

/// The level that each basin fills to before it spills off the terrain, or infinity. Leaves in `passes` a tree, found
/// by Boruvka's method, over which water must rise as high between any two basins.
std::vector<float> spill_levels(uint32_t basin_count, Passes& passes);

}  // namespace flowbake
