// BC7, which Khronos's Data Format Specification calls BPTC. Decoding only.
#pragma once

#include <array>
#include <cstdint>

namespace flowbake {

/// Red, green, blue and alpha of the 4 x 4 texels in a block of 16 bytes. A block of no known mode is all 0.
std::array<std::array<float, 16>, 4> decode_bc7(const uint8_t* block);

}  // namespace flowbake
