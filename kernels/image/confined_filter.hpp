// Separable filters that never reach across a dry cell, so that land does not slow the water and two streams do not
// mix across a bank. Each runs rows-then-columns and columns-then-rows and joins the two, to favour no direction.
#pragma once

#include "kernels/geometry.hpp"
#include "kernels/tiles.hpp"

namespace flowbake {

/// A Gaussian blur weighted by `wet`. Sigma is in cells, along x and y.
Plane blur_within_water(const Plane& values, const Plane& wet, Point sigma);

/// The greatest value within a reach in cells. Values must not be negative.
Plane maximum_within_water(const Plane& values, const Plane& wet, int reach_x, int reach_y);

}  // namespace flowbake
