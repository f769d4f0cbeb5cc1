#pragma once

#include "kernels/flow/conserve.hpp"

namespace flowbake {

/// Dries the share of each cell that `obstacles` covers, and leads the water that ran there round them. Water that
/// already avoids them is left as it is.
Conserved deflect(Water& water, const Plane& obstacles, Spacing spacing, Edges edges = Edges::kClosed);

}  // namespace flowbake
