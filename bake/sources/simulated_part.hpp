#pragma once

#include "bake/job/fluid.hpp"
#include "bake/sources/terrain.hpp"
#include "bake/sources/terrain_bounds.hpp"
#include "kernels/terrain/cut.hpp"

namespace flowbake {

/// As much of a terrain as must be simulated for a canvas that shows only a part of it. Networks are in the ground's
/// metres.
class SimulatedPart {
 public:
  /// Nothing if that is most of the terrain, or if the network cannot tell what reaches the canvas.
  static std::optional<SimulatedPart> round(const Canvas& canvas, const Land& land, const TerrainBounds& bounds,
                                            const Network& network, Fluid fluid);

  [[nodiscard]] const Canvas& work() const { return work_; }
  [[nodiscard]] const Part& metres() const { return metres_; }
  /// The rivers and lakes that may shape its ground or wet it.
  [[nodiscard]] Network nearby(const Network& network) const;
  /// Gives its bounds the walls that those of the whole have, and drops the inflows that come in across the cut.
  void inherit(const TerrainBounds& whole, const Relief& ground, const Frame& frame, TerrainBounds& own) const;

 private:
  SimulatedPart(Canvas work, const Land& land);

  Canvas work_;
  Part metres_;
  double cell_;  // m, the terrain's
};

}  // namespace flowbake
