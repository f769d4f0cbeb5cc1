// Foam is made in places, as seeds from 0 to 1, and then rides the flow while it fades.
#pragma once

#include "kernels/geometry.hpp"
#include "kernels/image/periodic.hpp"
#include "kernels/water.hpp"

namespace flowbake {

/// Takes the foam that the water has for seeds, adds more where it runs fast for its depth, and carries them.
void whiten_rapids(Water& water, Spacing spacing);

/// Where water runs into slower water, as in a jump or against a boulder, or where two currents converge.
Plane foam_of_collisions(const Water& water, Spacing spacing);

/// Where water meets the front and flanks of obstacles.
Plane foam_of_impact(const Water& water, const Plane& obstacles, Spacing spacing, Edges edges = Edges::kClosed);

/// Raises the water's foam to the seeds and their trails downstream.
void carry_foam(Water& water, const Plane& seeds, Spacing spacing, Edges edges = Edges::kClosed);

}  // namespace flowbake
