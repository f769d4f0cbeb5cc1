#pragma once

#include <cstdint>

#include "kernels/tiles.hpp"

namespace flowbake {

/// Numbers the parts, joined side to side, in which `cells` is above 0, from 1.
Tiled<uint32_t> label_parts(const Plane& cells);

}  // namespace flowbake
