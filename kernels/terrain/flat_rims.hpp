#pragma once

#include <vector>

#include "kernels/terrain/descent.hpp"

namespace flowbake {

/// The stuck cells of one row from which water can leave their flat.
struct FlatRim {
  std::vector<uint32_t> sills;    // beside a lower cell
  std::vector<uint32_t> outlets;  // beside a level one that is routed
};

FlatRim find_flat_rim(const Grid<float>& surface, const Routes& routes, int y);

}  // namespace flowbake
