#pragma once

#include "bake/field/encode.hpp"

namespace flowbake {

/// A flow texture's channels, as codes from 0 to 255 that need not be whole.
struct FlowCodes {
  Grid<float> red;
  Grid<float> green;
  Grid<float> blue;
  Grid<float> wet;   // 0 to 1; empty if all is water
  Grid<float> foam;  // 0 to 1; may be empty
};

struct Decoding {
  Encoding encoding;
  double max_speed = 1;
  float neutral = 128;
  float range = 127;
  bool loose_neutral = false;  // a texel with both codes from 127 to 128 is still
};

/// The reverse of encode_flow, on water 1 m deep.
Water decode_flow(const FlowCodes& codes, const Decoding& decoding);

}  // namespace flowbake
