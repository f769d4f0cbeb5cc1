#pragma once

#include "kernels/terrain/descent.hpp"

namespace flowbake {

/// Leads the stuck cells of each level part of `surface` to its nearest outlet, along the deepest of the short ways.
void route_across_flats(const Grid<float>& surface, const Grid<float>& heights, Routes& routes);

}  // namespace flowbake
