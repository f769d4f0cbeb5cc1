// Flow accumulation in patches, which are joined by their edges alone (Barnes 2017).
#pragma once

#include "kernels/terrain/descent.hpp"
#include "kernels/tiles.hpp"

namespace flowbake {

/// For each cell, the number whose rain runs through it, itself included. Rain soaks into exactly level ground, where
/// no route is better than another. Only the tiles that `upstream` has, and those where a count reaches `least`, are
/// filled in.
void count_upstream(const Routes& routes, const Grid<float>& heights, double least, Tiled<uint32_t>& upstream);

}  // namespace flowbake
