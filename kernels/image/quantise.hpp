// Rows of floats to rows of 8-bit RGB. Counts are at most a tile's side, and the inputs hold a whole tile's row.
#pragma once

#include <cstdint>

namespace flowbake {

struct VelocityCoding {
  float max_speed = 1;
  float red_sign = 1;
  float green_sign = 1;
  bool unit_direction = false;  // RG hold the direction, and B the speed in place of the mask
};

/// RG = 128 + round(127 v / max_speed), the vector's length first clamped with its direction kept; B = 255 mask.
void quantise_velocity(const float* red, const float* green, const float* mask, VelocityCoding coding, int count,
                       uint8_t* rgb);

/// Each channel is clamped to 0..1 and scaled to 0..255; green is first multiplied by `green_scale`.
void quantise_channels(const float* red, const float* green, const float* blue, float green_scale, int count,
                       uint8_t* rgb);

}  // namespace flowbake
