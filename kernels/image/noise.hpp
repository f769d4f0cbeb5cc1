#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace flowbake {

/// A number in [0, 1) that looks random, and is the same for the same arguments.
inline float hash_to_unit(uint32_t a, uint32_t b, uint32_t seed) {
  uint32_t bits = a * 0x9E3779B1U + b * 0x85EBCA77U + seed * 0xC2B2AE3DU + 0x27D4EB2FU;
  bits = (bits ^ (bits >> 16)) * 0x7FEB352DU;
  bits = (bits ^ (bits >> 15)) * 0x846CA68BU;
  return static_cast<float>((bits ^ (bits >> 16)) >> 8) / (1 << 24);
}

/// Smooth noise in [0, 1] that tiles across an image: a cubic B-spline over a lattice of random values.
class TilingNoise {
 public:
  TilingNoise(int width, int height, int lattice_columns, int lattice_rows, uint32_t seed);

  /// Writes `width` values. Rows beyond the image repeat it.
  void row(int y, float* out) const;

 private:
  int height_;
  int lattice_columns_;
  int lattice_rows_;
  uint32_t seed_;
  std::vector<int> span_ends_;                 // for each knot, the column after the last that starts with it
  std::array<std::vector<float>, 4> weights_;  // of each column's four knots
};

}  // namespace flowbake
