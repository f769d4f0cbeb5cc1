#pragma once

#include "bake/base/log.hpp"
#include "bake/field/canvas.hpp"
#include "bake/job/shape_spec.hpp"

namespace flowbake {

using TileCount = std::array<int, 2>;

/// The job's `canvas`, with what it leaves out taken from the first source's extent. With a mesh it is the area
/// round that, seen from above; the mesh's UVs come into play only once the field is finished.
Canvas choose_canvas(const CanvasSpec& settings, const Canvas& extent, TileCount tiles, Log& log);

/// The same where no source has a place on the map. `suggested` is a texture's own size, or empty.
Canvas choose_free_canvas(const CanvasSpec& settings, Canvas suggested, TileCount tiles, Log& log);

}  // namespace flowbake
