// One channel of 4 x 4 texels in 8 bytes. BC5 is two such blocks: red, then green.
#pragma once

#include <array>
#include <cstdint>

namespace flowbake {

using BlockCodes = std::array<uint8_t, 16>;
using Bc4Block = std::array<uint8_t, 8>;

enum class Exact : uint8_t {
  kNothing,
  kNeutral,  // 128
  kEnds,     // 0 and 255
};

/// An exact code is an endpoint, or a blend of the endpoints with no remainder, so no way of rounding can move it.
Bc4Block encode_bc4(const BlockCodes& codes, Exact exact);

/// Unrounded, as a GPU gives them.
std::array<float, 16> decode_bc4(const uint8_t* block);

}  // namespace flowbake
