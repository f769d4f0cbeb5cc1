// Work on a world a piece at a time, so that what it needs besides the world stays small.
#pragma once

#include <functional>
#include <vector>

#include "kernels/grid.hpp"
#include "kernels/tiles.hpp"

namespace flowbake {

/// The side of a piece: all of a grid that is small enough to be worked on whole.
int piece_side(const Grid<float>& values);

/// About equal windows of at most that side, which cover the grid once.
std::vector<Window> pieces_of(const Grid<float>& values, int side);

/// Lets `filter` change each piece with a margin round it, and fades each one's change into its neighbours'.
void filter_in_pieces(Grid<float>& values, int side, const std::function<void(Grid<float>&)>& filter);

}  // namespace flowbake
