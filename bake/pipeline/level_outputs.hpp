// What puts the water in a level: `output.terrain` and `output.surface`.
#pragma once

#include "bake/field/level_map.hpp"
#include "bake/job/job.hpp"
#include "bake/material/preset.hpp"
#include "bake/write/glb.hpp"
#include "bake/write/level/carved_terrain.hpp"
#include "kernels/rivers/network.hpp"

namespace flowbake {

/// What the sources know beyond the water on the canvas.
struct Site {
  Network network;  // of all sources, in map coordinates; known once a frame has been solved
  std::optional<TerrainLayout> terrain;
  std::optional<Space> terrain_space;  // that the first terrain was read into
};

/// Reads the first terrain again and makes it hold the site's rivers. `shown`, if there is one, gets the new heights.
CarvedTerrain carve_terrain(const Job& job, const Site& site, std::optional<Ground>& shown);

/// The same for the previews alone, on their own cells.
void carve_shown(Ground& shown, const Network& network);

/// Says so if no source gave the water a height.
void note_if_flat(const Water& water, Log& log);

/// The water's surface: one model for each tile, or one for the whole. It is entered in the preset.
std::vector<Model> water_models(const Job& job, const LevelMap& level, const std::vector<int>& tiles, Preset& preset);

}  // namespace flowbake
