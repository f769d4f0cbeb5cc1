// The exact Euclidean distance transform of Felzenszwalb and Huttenlocher (2012), run on wet cells only.
#pragma once

#include "kernels/geometry.hpp"
#include "kernels/tiles.hpp"

namespace flowbake {

/// Stands for the distance where nothing is dry.
inline constexpr float kNoBank = 1e15F;

/// Metres from each cell's centre to that of the nearest cell that is less than half wet. What lies beyond the image
/// counts as such only with `dry_border`.
Plane distance_to_dry(const Plane& wet, Spacing spacing, bool dry_border);

}  // namespace flowbake
