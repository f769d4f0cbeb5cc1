#include "bake/field/compose.hpp"

namespace flowbake {

void keep_inside(Water& water, const Plane& mask) {
  water.wet.for_each_tile([&](int t) {
    float* wet = water.wet.tile(t);
    std::transform(wet, wet + kTileCells, mask.view(t), wet, std::multiplies{});
  });
  water.clear_dry_cells();
}

}  // namespace flowbake
