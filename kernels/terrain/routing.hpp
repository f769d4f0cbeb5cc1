#pragma once

#include "kernels/terrain/descent.hpp"

namespace flowbake {

/// Leads the stuck cells of each level part of `surface` to its nearest outlet, along the deepest of the short ways.
void route_across_flats(const Grid<float>& surface, const Grid<float>& heights, Routes& routes);

/// For each cell, the number of others that drain through it.
void accumulate(const Routes& routes, Grid<uint32_t>& upstream);

}  // namespace flowbake
