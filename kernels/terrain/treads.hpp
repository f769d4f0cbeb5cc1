#pragma once

#include "kernels/grid.hpp"

namespace flowbake {

/// Terraced ground as it was before its risers were blurred.
struct Treads {
  Grid<float> heights;  // a level where the ground is terraced; elsewhere as stored
  Grid<float> slack;    // how far each cell may move: half a step on terraces, and 0 away from them
};

/// Cells, without leaving the tread, to its edge with ground that is higher (sign 1) or lower (sign -1). Infinite where
/// there is no such edge, or no slack.
Grid<float> distance_to_edge(const Treads& treads, float sign);

}  // namespace flowbake
