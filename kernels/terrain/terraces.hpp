#pragma once

#include "kernels/grid.hpp"

namespace flowbake {

/// The height of the steps of ground that was rounded to so few levels that it forms terraces; 0 for other ground.
float terrace_step(const Grid<float>& heights, float sea_level);

/// Restores the slopes between the contours of terraced ground. No cell moves by more than half a step, the sea stays
/// as it is, and level lakes stay hollows.
void smooth_terraces(Grid<float>& heights, float step, float sea_level);

}  // namespace flowbake
