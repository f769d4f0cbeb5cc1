#pragma once

#include "kernels/geometry.hpp"
#include "kernels/grid.hpp"
#include "kernels/water.hpp"

namespace flowbake {

/// A thin sheet that runs straight downhill at Manning's speed, on all known ground above `sea_level`.
Water sheet_flow(const Grid<float>& heights, Spacing spacing, float sea_level, double roughness);

}  // namespace flowbake
