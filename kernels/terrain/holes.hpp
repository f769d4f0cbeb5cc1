#pragma once

#include "kernels/grid.hpp"

namespace flowbake {

/// Spans each patch of NaN that does not reach the border with a membrane, which has no pit or peak of its own.
void bridge_holes(Grid<float>& heights);

}  // namespace flowbake
