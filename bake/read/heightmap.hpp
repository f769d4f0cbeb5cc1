#pragma once

#include "bake/field/flow_field.hpp"
#include "bake/field/log.hpp"
#include "bake/job/setting.hpp"

namespace flowbake {

struct Heightmap {
  /// North-up, with one height at the centre of each cell of the canvas. `sea_level` is left to the caller.
  Ground ground;
  /// Metres between the levels that the file can store; 0 for floats.
  float height_step = 0;
};

/// Reads the file of a `terrain` source, and notes each thing that it had to assume. A georeferenced file is
/// reprojected to `space` where that is given and differs from its own.
Heightmap read_heightmap(const Setting& source, const Space* space, Log& log);

}  // namespace flowbake
