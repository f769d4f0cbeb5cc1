#pragma once

#include "kernels/flow/riverbed.hpp"

namespace flowbake {

/// Drops the film that a simulation leaves on the ground, and makes a shallow cell beside a dry one partly wet, for a
/// smooth shore.
void draw_shores(Water& water, const Riverbed& riverbed);

}  // namespace flowbake
