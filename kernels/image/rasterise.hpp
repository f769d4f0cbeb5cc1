// Both add to `coverage`, up to 1. Points are in cells, right and down from the north-west corner.
#pragma once

#include "kernels/geometry.hpp"
#include "kernels/tiles.hpp"

namespace flowbake {

/// The exact share of each cell inside the polygon, by accumulating signed areas along rows.
void rasterise_polygon(const Polygon& polygon, Plane& coverage);

/// A line just thick enough that no water passes between the cells that it covers wholly.
void rasterise_line(const Polyline& line, Plane& coverage);

}  // namespace flowbake
