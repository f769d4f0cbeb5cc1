#pragma once

#include "kernels/water.hpp"

namespace flowbake {

/// Keeps the water only where `mask` covers it.
void keep_inside(Water& water, const Plane& mask);

}  // namespace flowbake
