#include "kernels/flow/deflect.hpp"

#include <atomic>

#include "kernels/flow/border_inflow.hpp"
#include "kernels/flow/laps.hpp"

namespace flowbake {

Conserved deflect(Water& water, const Plane& obstacles, Spacing spacing, Edges edges) {
  std::atomic<bool> in_the_way = false;
  obstacles.for_each_tile([&](int t) {
    for (int i = 0; i < kTileCells; ++i) {
      if (water.wet.view(t)[i] > 1.01F - obstacles.tile(t)[i]) in_the_way = true;
    }
  });
  if (!in_the_way) return {true, {}};

  const std::vector<Lap> laps = edges == Edges::kWrapped ? laps_of(water, spacing) : std::vector<Lap>{};
  Plane inflow = implied_inflow(water, spacing, edges);
  if (edges == Edges::kClosed) move_border_inflow_aside(inflow, obstacles);
  obstacles.for_each_tile([&](int t) {
    for (int i = 0; water.wet.tile(t) && i < kTileCells; ++i) {
      water.wet.tile(t)[i] = std::min(water.wet.tile(t)[i], 1 - obstacles.tile(t)[i]);
    }
  });
  water.clear_dry_cells();
  return conserve(water, inflow, inflow.blank(), spacing, Puddles::kKeep, edges, laps);
}

}  // namespace flowbake
