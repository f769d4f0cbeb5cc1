// Water that runs round a grid that wraps. Pressure that wraps too cannot drive it, so an obstacle would slow the whole
// river. A step in the pressure at the edge makes up for that, as a weir's head does.
#pragma once

#include "kernels/flow/conserve.hpp"
#include "kernels/flow/poisson.hpp"

namespace flowbake {

/// One body of water, where it leaves by the east edge (axis 0) or by the north one (axis 1).
struct Lap {
  size_t axis = 0;
  std::vector<int> places;  // rows, or columns
  double discharge = 0;     // m³/s
  double turnover = 0;      // all that leaves and enters there
};

std::vector<Lap> laps_of(const Water& water, Spacing spacing);

struct Heads {
  std::array<std::vector<float>, 2> steps;  // for each axis and place: added to the pressure on the way out
  Conserved outcome{true, {}};              // its imbalances are the laps that are dammed
};

/// Adds to the `pressure` on the water's nodes, so that each lap has its discharge again.
Heads drive_laps(std::span<const Lap> laps, const Water& water, Spacing spacing, const CellNodes& nodes,
                 PoissonSolver& solver, NodeValues<float>& pressure);

}  // namespace flowbake
