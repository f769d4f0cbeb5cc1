// A shallow-water problem, and its coarser copies.
#pragma once

#include <optional>
#include <vector>

#include "kernels/geometry.hpp"
#include "kernels/grid.hpp"
#include "kernels/water.hpp"

namespace flowbake {

/// A cell that takes whatever reaches it.
struct Drain {
  int x = 0;
  int y = 0;
  std::optional<float> level;  // if absent, the water runs on as if the bed did
  bool is_weir = false;        // it lets no water in, and if it has no level, takes the one that coarser grids find
};

struct Riverbed {
  Spacing spacing;
  Grid<float> bed;        // NaN for a wall; the border is one too
  Grid<float> roughness;  // Manning's n
  Plane inflow;           // m³/s a cell
  std::vector<Drain> drains;
  Plane push_east;  // m/s²: stands in for a tilt of the bed. Both may be empty.
  Plane push_north;
  double gravity = 9.81;
  double viscosity = 0;  // m²/s
};

/// The same problem in cells twice the size.
Riverbed coarsen(const Riverbed& fine);

/// Water for coarsen(riverbed), with the same volume and discharge.
Water coarsen(const Water& fine);

/// Water for a riverbed from that of its coarser copy, with the same surface and velocity.
Water refine(const Water& coarse, const Grid<float>& coarse_bed, const Grid<float>& bed);

}  // namespace flowbake
