// The quantities that a texture can hold, as unrounded codes from 0 to 255.
#pragma once

#include <functional>
#include <vector>

#include "bake/field/encode.hpp"

namespace flowbake {

enum class Channel : uint8_t {
  kFlowX,
  kFlowY,
  kDirectionX,
  kDirectionY,
  kSpeed,
  kMask,
  kFoam,
  kDistance,
  kDepth,
  kNoise,
  kZero,
  kOne,
};

struct Packing {
  std::vector<Channel> channels;  // three or four
  Encoding encoding;              // its flips and swap
  double max_depth = 1;           // metres
  bool still_points_east = false;
};

/// An image that is made a row at a time, on any thread.
struct CodeRows {
  int width = 0;
  int height = 0;
  int channels = 3;
  std::function<std::vector<float>(int y)> row;  // interleaved
};

/// The channels of encode_flow.
Packing flow_packing(const Encoding& encoding);

/// Noise is taken from `aux`. Both it and `finished` must outlive the result.
CodeRows pack_channels(const FinishedField& finished, const RgbRows& aux, const Packing& packing);

/// Halves round away from neutral, as in encode_flow.
inline uint8_t to_byte(float code) { return static_cast<uint8_t>(128 + std::lround(code - 128)); }

}  // namespace flowbake
