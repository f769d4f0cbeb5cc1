#pragma once

#include "kernels/terrain/descent.hpp"

namespace flowbake {

/// The lowest surface above the ground from which all water runs off, level over lakes. A barrier up to `breach`
/// metres thick is cut through, and there it lies under the ground. Hollows with no way out stay empty. `routes` lead
/// downhill on return, and are stuck in lakes and cuts.
Grid<float> fill_depressions(const Grid<float>& heights, const Grid<Exit>& exits, Spacing spacing, double breach,
                             Routes& routes);

}  // namespace flowbake
