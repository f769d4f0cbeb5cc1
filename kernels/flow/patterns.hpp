// Divergence-free fields given by formulas, on water 1 m deep that covers the whole grid.
#pragma once

#include <cstdint>

#include "kernels/geometry.hpp"
#include "kernels/image/periodic.hpp"
#include "kernels/water.hpp"

namespace flowbake {

struct PatternGrid {
  int width = 0;
  int height = 0;
  Spacing spacing;
};

Water uniform_flow(const PatternGrid& grid, Point velocity);

struct Vortex {
  Point centre;       // in cells, right and down from the north-west corner
  double radius = 1;  // metres
  double speed = 1;   // m/s at the radius, anticlockwise
  bool periodic = false;
};

/// Its stream function is a Gaussian: at r radii from the centre it moves at speed r exp((1 - r²) / 2).
Water vortex_flow(const PatternGrid& grid, const Vortex& vortex);

/// The curl of noise (Bridson, Hourihan and Nordenstam 2007), which always tiles. `scale` is an eddy's size in metres
/// and `speed` the root mean square.
Water curl_flow(const PatternGrid& grid, double scale, double speed, uint32_t seed);

/// Dries what `inside` does not cover, and turns the flow along the banks. Water is free to cross the grid's border.
/// Returns false if the solve did not converge.
bool hold_within_banks(Water& water, const Plane& inside, Spacing spacing, Edges edges = Edges::kClosed);

}  // namespace flowbake
