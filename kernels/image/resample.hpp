// One filter serves both ways: it averages by area where cells grow, and is bilinear where they shrink.
#pragma once

#include "kernels/grid.hpp"
#include "kernels/water.hpp"

namespace flowbake {

/// `count` new cells along one axis, whose outer edges lie at these coordinates of the old cells.
struct AxisMap {
  int count = 0;
  double begin = 0;
  double end = 0;
};

/// NaN marks missing cells. A new cell is missing where most of it is, and beyond the old grid.
Grid<float> resample(const Grid<float>& grid, AxisMap x, AxisMap y);

/// Values are weighted by `wet`, so that land does not slow the water. Banks stay about one cell sharp.
Water resample(const Water& water, AxisMap x, AxisMap y);

}  // namespace flowbake
