// Velocities settle in the time that water takes to pass a rock, but a lake or a long river takes hours to fill. This
// skips that wait by Newton's method: it cuts the water into pools, works out how each one's outflow grows with its
// level, and solves for the levels at which none would keep any water back.
#pragma once

#include "kernels/flow/shallow_water.hpp"

namespace flowbake {

/// Moves the surface a part of the way, and by at most `largest_rise` metres. The run must have a mean.
void level_toward_balance(ShallowWater& run, const Riverbed& riverbed, double largest_rise);

}  // namespace flowbake
