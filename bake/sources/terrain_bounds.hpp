#pragma once

#include "bake/job/terrain_spec.hpp"
#include "bake/sources/source.hpp"
#include "kernels/terrain/exits.hpp"

namespace flowbake {

/// Where water enters and leaves a terrain, and what stands in its way, on the cells of one grid.
struct TerrainBounds {
  /// On a part of the terrain, a shape may miss. Such an inflow has no cells, and none walls off an edge.
  enum class Covers : uint8_t { kWhole, kPart };
  TerrainBounds(const TerrainSpec& settings, const Ground& ground, const Scene& scene, Covers covers = Covers::kWhole);

  Grid<Exit> exits;
  std::vector<uint32_t> blocked;
  std::vector<Inflow> inflows;
  std::vector<std::pair<uint32_t, float>> levels;  // of the outlets that state one
};

}  // namespace flowbake
