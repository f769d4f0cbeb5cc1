// Finds, for the cells near a set of lines, where along each line they lie and how far from it.
#pragma once

#include <functional>
#include <span>

#include "kernels/geometry.hpp"
#include "kernels/tiles.hpp"

namespace flowbake {

struct Ribbon {
  Polyline points;            // metres right and down from the grid's north-west corner; at least two
  std::vector<double> reach;  // metres from each point within which cells are wanted
};

struct RibbonCell {
  int x = 0;
  int y = 0;
  int ribbon = 0;
  int segment = 0;     // the nearest, from this point to the next
  float fraction = 0;  // of the way along it
  float distance = 0;  // metres

  /// A value that is given at each of the ribbon's points.
  template <typename T>
  [[nodiscard]] T of(const std::vector<T>& values) const {
    return values[segment] + (values[segment + 1] - values[segment]) * fraction;
  }
};

/// The unit direction at each point.
std::vector<Point> tangents_of(const Polyline& points);

/// Calls paint(tile, cells), in parallel, for each tile of `layout` that a ribbon reaches. A cell comes once for each
/// ribbon that reaches it, in the ribbons' order. It works down the grid in bands of whole rows of tiles, and after
/// each calls done(first tile, end).
void paint_ribbons(std::span<const Ribbon> ribbons, const Plane& layout, Spacing spacing,
                   const std::function<void(int, std::span<const RibbonCell>)>& paint,
                   const std::function<void(int, int)>& done = {});

}  // namespace flowbake
