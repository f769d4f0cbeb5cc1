// Moving data from one canvas to another in the same map coordinates.
#pragma once

#include "bake/field/canvas.hpp"
#include "kernels/grid.hpp"
#include "kernels/water.hpp"

namespace flowbake {

Grid<float> regrid(const Grid<float>& grid, const Canvas& from, const Canvas& to);
Water regrid(Water water, const Canvas& from, const Canvas& to);

/// The same area with this many cells along its longer side on the ground, and cells as square as may be.
Canvas with_longer_side(Canvas canvas, int cells);

/// Where to solve a flow that needs the whole of `area` but is wanted on `canvas`: the finer of the two, extended
/// over the area in step with the canvas's texels as far as memory allows.
Canvas working_canvas(const Canvas& area, const Canvas& canvas);

}  // namespace flowbake
