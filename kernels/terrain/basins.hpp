// The basin graph of Cordonnier, Bovy and Braun (2019): a basin for each pit, and a pass between neighbouring basins.
#pragma once

#include <vector>

#include "kernels/terrain/descent.hpp"

namespace flowbake {

struct Pass {
  uint32_t from = 0;
  uint32_t to = 0;
  float height = 0;
};

/// Basin 0 is all that drains off the terrain, and the cells with no ground. Returns the number of basins.
uint32_t label_basins(const Grid<float>& heights, const Routes& routes, Grid<uint32_t>& basins);

/// Holds the lowest pass between each pair of neighbouring basins, and some higher ones.
std::vector<Pass> find_passes(const Grid<float>& heights, const Grid<uint32_t>& basins);

/// The level that each basin fills to before it spills off the terrain, or infinity. Keeps only the passes that
/// decide those levels: the minimum spanning tree, by Boruvka's method.
std::vector<float> spill_levels(uint32_t basin_count, std::vector<Pass>& passes);

}  // namespace flowbake
