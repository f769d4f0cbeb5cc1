#pragma once

#include <cstdint>

#include "kernels/water.hpp"

namespace flowbake {

enum class Blend : uint8_t {
  kOver,  // mixes velocity, depth and foam, with the weight as opacity
  kAdd,   // adds velocity, and wets the land that the layer covers
  kStir,  // adds velocity to the water that is there
};

/// Lays `layer` on `water`.
void compose(Water& water, Water layer, Blend blend, float weight);

/// Keeps the water only where `mask` covers it.
void keep_inside(Water& water, const Plane& mask);

}  // namespace flowbake
