// Filters and solves know nothing of tiling. They run on a copy that repeats beyond its edges, which is then cut back.
#pragma once

#include "kernels/tiles.hpp"

namespace flowbake {

/// Cells added on each side.
struct Margin {
  int x = 0;
  int y = 0;
};

Plane pad_periodically(const Plane& plane, Margin margin);
Plane crop(const Plane& padded, Margin margin);

/// Crops, and cross-fades the two copies of each cell near an edge, so that the result tiles even where they differ.
/// The margin must be at most half the result's size.
Plane fold(const Plane& padded, Margin margin);

}  // namespace flowbake
