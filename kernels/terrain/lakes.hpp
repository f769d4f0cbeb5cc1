#pragma once

#include "kernels/terrain/reaches.hpp"
#include "kernels/tiles.hpp"

namespace flowbake {

struct Lakes {
  Plane wet;
  /// The depth that moves: about the river's own. All of a deep lake would creep too slowly to see.
  Plane layer;
  /// The still water under that.
  Plane still;
};

/// The filled hollows, and the enclosed level areas, that a reach runs through.
Lakes find_lakes(const std::vector<Reach>& reaches, const Grid<float>& surface, const Grid<float>& heights,
                 const Grid<Exit>& exits, Spacing spacing);

}  // namespace flowbake
