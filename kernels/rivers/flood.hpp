// Lays a network's water on carved ground, at any resolution. It ends where the ground meets its level.
#pragma once

#include "kernels/rivers/waterside.hpp"
#include "kernels/water.hpp"

namespace flowbake {

/// A cell is over half wet only if the ground at its centre lies under the level.
inline constexpr float kJustUnderHalf = 0.49F;

struct Flood {
  Water water;  // with a first guess at the velocity, the depth that moves, and the seeds of foam
  Plane still;  // m: the water under what moves. All of a deep lake would creep too slowly to see.
};

/// In lakes there is no guess, but for `lake_drift`.
Flood flood(const Network& network, const Relief& carved, const Frame& frame, const Water* lake_drift = nullptr);

}  // namespace flowbake
