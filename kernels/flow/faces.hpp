// The face between two wet cells, as the conserving solve sees it.
#pragma once

#include "kernels/geometry.hpp"
#include "kernels/water.hpp"

namespace flowbake {

/// Axis 0 runs east, and axis 1 north.
class Faces {
 public:
  explicit Faces(Spacing spacing)
      : step_{static_cast<float>(spacing.x), static_cast<float>(spacing.y)},
        shape_{step_[1] / step_[0], step_[0] / step_[1]} {}

  /// A cell's water, spread over the whole of it.
  static float depth_at(const Water& water, int tile, int offset) {
    constexpr float kLeastDepth = 1e-6F;
    return std::max(kLeastDepth, water.depth.view(tile)[offset] * water.wet.view(tile)[offset]);
  }

  /// Metres between cells.
  [[nodiscard]] float step(size_t axis) const { return step_[axis]; }

  /// The wet area between cells of two such depths, over the distance across it.
  [[nodiscard]] float weight(size_t axis, float here, float there) const {
    // The mean keeps a slanting bank smooth; the cap closes the face as either cell dries.
    return shape_[axis] * std::min(0.5F * (here + there), 3 * std::min(here, there));
  }

  /// Between cells of two velocities along the axis.
  [[nodiscard]] float discharge(size_t axis, float weight, float here, float there) const {
    return 0.5F * (here + there) * weight * step_[axis];
  }

 private:
  std::array<float, 2> step_;
  std::array<float, 2> shape_;
};

}  // namespace flowbake
