// Where water enters and leaves a network.
#pragma once

#include "kernels/rivers/waterside.hpp"
#include "kernels/water.hpp"

namespace flowbake {

struct Gain {
  Point at;
  double radius = 0;     // m
  double discharge = 0;  // m³/s; negative at a mouth
};

/// What each station carries more than those before it, and what ends at each mouth.
std::vector<Gain> gains_of(const Network& network);

/// The wet cells of the frame within `radius` metres.
std::vector<std::pair<int, int>> wet_cells_near(Point at, double radius, const Plane& wet, const Frame& frame);

/// Shares each gain among the cells near it, by the water that each holds, in m³/s a cell.
void pour(std::span<const Gain> gains, const Water& water, const Frame& frame, Plane& inflow);

}  // namespace flowbake
