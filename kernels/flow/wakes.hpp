#pragma once

#include "kernels/flow/settle.hpp"

namespace flowbake {

/// Gives inertia to a flow that conserves its water, keeping its banks, depths and discharge. The bed is the drawn
/// depth under a level surface, tilted just enough to drive the flow against friction.
Settling add_wakes(Water& water, const Plane& inflow, Spacing spacing, double viscosity, double narrowest,
                   const SettlingProgress& progress);

}  // namespace flowbake
