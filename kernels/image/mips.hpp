#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/grid.hpp"

namespace flowbake {

using FlowImage = Grid<std::array<uint8_t, 3>>;

/// The levels below `top`, down to one texel. Each texel is the mean velocity, and mask, of the area that it covers, so
/// one that covers only still water is exactly neutral. With `unit_direction`, RG is a direction and B its speed.
std::vector<FlowImage> flow_mips(const FlowImage& top, bool unit_direction);

}  // namespace flowbake
