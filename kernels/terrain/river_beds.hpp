#pragma once

#include "kernels/terrain/channels.hpp"
#include "kernels/terrain/lakes.hpp"
#include "kernels/water.hpp"

namespace flowbake {

/// Draws channels and lakes as wet cells with a depth, and a first guess at the velocity, which is 0 in lakes.
/// The sea, obstacles and missing ground stay dry.
Water draw_river_beds(const std::vector<Channel>& channels, const Lakes& lakes, const Grid<float>& surface,
                      const Grid<Exit>& exits, const Plane& obstacles, Spacing spacing);

}  // namespace flowbake
