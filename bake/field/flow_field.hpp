#pragma once

#include <limits>
#include <optional>

#include "bake/field/canvas.hpp"
#include "kernels/grid.hpp"
#include "kernels/water.hpp"

namespace flowbake {

/// Heights in metres, NaN where there are none.
struct Ground {
  Canvas canvas;
  Grid<float> heights;
  std::optional<float> sea_level;

  /// NaN more than a cell off the grid.
  [[nodiscard]] float height_at(Point map) const {
    const Point cell = canvas.to_cells(map);
    if (!(cell.x > -1 && cell.y > -1 && cell.x < canvas.width + 1 && cell.y < canvas.height + 1)) return NAN;
    return heights(std::min(static_cast<int>(cell.x), canvas.width - 1),
                   std::min(static_cast<int>(cell.y), canvas.height - 1));
  }
  /// Ground above this is land.
  [[nodiscard]] float shore() const { return sea_level.value_or(-std::numeric_limits<float>::infinity()); }
};

/// What every source yields: water on the job's canvas.
struct FlowField {
  Canvas canvas;
  Water water;
  std::optional<Ground> ground;  // for previews: spans the canvas, perhaps in fewer cells
};

}  // namespace flowbake
