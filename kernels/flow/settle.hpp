// Runs shallow water to a steady state, or to a steady mean where wakes shed. Each resolution starts from the result
// of the next coarser, so the slow filling of the river is done where it is cheap.
#pragma once

#include <cstdint>
#include <functional>

#include "kernels/flow/riverbed.hpp"

namespace flowbake {

enum class Settling : uint8_t { kSteady, kAveraged, kStoppedEarly, kUnstable };

struct Settled {
  Water water;  // `wet` is 0 or 1
  Settling outcome = Settling::kSteady;
  Plane storage{};  // m³/s that each cell was still keeping back
};

/// Told whether the run is now averaging, and how far it is, from 0 to 1.
using SettlingProgress = std::function<void(bool averaging, double done)>;

/// No grid is used on which a river `narrowest` metres wide would be lost. The riverbed's weirs may be given levels.
Settled settle(Riverbed& riverbed, Water start, double narrowest, const SettlingProgress& progress);

}  // namespace flowbake
