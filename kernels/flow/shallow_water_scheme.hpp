// The staggered, momentum-conserving scheme of Stelling and Duinmeijer (2003), with implicit friction and an eddy
// viscosity. Each cell holds a depth, and the velocity and discharge through its east and south faces.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace flowbake {

inline constexpr int kBlockWidth = 16;
inline constexpr int kBlockHeight = 4;
inline constexpr float kDryDepth = 1e-4F;
inline constexpr float kWallHeight = 1e7F;

/// Arrays of one layout, with a margin of walls. Pairs are for x and y, which runs south.
struct SchemeArrays {
  ptrdiff_t stride = 0;
  const float* bed = nullptr;
  const float* friction = nullptr;  // the root of gravity, times Manning's n
  const float* rise = nullptr;      // m/s from inflows
  float* depth = nullptr;
  float* depth_root = nullptr;         // depth^(-1/6), which advance_depth keeps up
  std::array<const float*, 2> push{};  // may be null
  std::array<float*, 2> velocity{};
  std::array<float*, 2> discharge{};  // m²/s
  std::array<float*, 2> next_velocity{};
  std::array<float*, 2> next_discharge{};
  std::array<float*, 3> sums{};  // of depth and the two discharges, times seconds
};

struct SchemeConstants {
  std::array<float, 2> per_metre{};  // cells
  float gravity = 0;
  float viscosity = 0;
  float seconds = 0;  // a step
};

// Each works on the blocks whose first cells are listed.

/// Writes the next velocities and discharges.
void advance_momentum(const SchemeArrays& arrays, const SchemeConstants& constants, std::span<const uint32_t> blocks);

void advance_depth(const SchemeArrays& arrays, const SchemeConstants& constants, std::span<const uint32_t> blocks);

void add_to_sums(const SchemeArrays& arrays, bool afresh, float seconds, std::span<const uint32_t> blocks);

/// One over the longest stable step, in 1/s.
float fastest_rate(const SchemeArrays& arrays, const SchemeConstants& constants, std::span<const uint32_t> blocks);

}  // namespace flowbake
