// The size of a natural channel from its discharge: the powers 0.5, 0.4 and 0.1 of Leopold and Maddock (1953).
#pragma once

#include <cmath>

#include "kernels/portable_math.hpp"

namespace flowbake {

struct ChannelSize {
  /// `haste` is the speed as a multiple of the usual one; a faster channel is narrower and shallower.
  explicit ChannelSize(double discharge, double haste = 1)
      : width(4 * std::sqrt(discharge / haste)),
        depth(0.35 * portable::pow(discharge, 0.4) / std::sqrt(haste)),
        speed(discharge > 0 ? discharge / (width * depth) : 0) {}

  double width;  // m
  double depth;  // m, the mean across the channel
  double speed;  // m/s
};

}  // namespace flowbake
