#pragma once

#include "kernels/tiles.hpp"

namespace flowbake {

/// Water that crossed the grid's border where an obstacle now stands crosses beside it instead. The share falls with
/// the square of the distance, as it does abeam of a cylinder.
void move_border_inflow_aside(Plane& inflow, const Plane& obstacles);

}  // namespace flowbake
