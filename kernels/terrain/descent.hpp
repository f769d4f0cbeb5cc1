#pragma once

#include "kernels/geometry.hpp"
#include "kernels/grid.hpp"
#include "kernels/terrain/exits.hpp"

namespace flowbake {

/// For each cell, the neighbour that its water goes to (0 to 7, as in neighbours.hpp) or one of these.
using Routes = Grid<uint8_t>;
inline constexpr uint8_t kStuck = 8;  // no neighbour is lower
inline constexpr uint8_t kLeaves = 9;
inline constexpr uint8_t kNoGround = 10;

/// Sends each cell downhill. Between a straight and a diagonal step it dithers, after Fairfield and Leymarie (1991),
/// so that on average a route follows the true slope and not the nearest of eight directions.
void route_downhill(const Grid<float>& heights, const Grid<Exit>& exits, Spacing spacing, Routes& routes);

}  // namespace flowbake
