#pragma once

#include <vector>

#include "bake/field/canvas.hpp"
#include "kernels/grid.hpp"
#include "kernels/tiles.hpp"

namespace flowbake {

struct Circle {
  Point centre;
  double radius = 0;  // metres
};

/// How much of each cell is inside, 0 to 1.
struct MaskImage {
  Canvas canvas;
  Grid<float> coverage;
};

/// A part of the map: the union of its members, in map coordinates.
struct Shape {
  std::vector<Circle> circles;
  std::vector<Polyline> lines;
  std::vector<Polygon> polygons;
  std::vector<MaskImage> images;

  void add(Shape other);
};

/// The share of each cell that the shape covers. A line is about one cell wide.
Plane coverage_of(const Shape& shape, const Canvas& canvas);

struct Cell {
  int x = 0;
  int y = 0;
};

/// The cells that a shape selects, row by row. A shape smaller than a cell or on the outer edge selects those that
/// it touches.
std::vector<Cell> select_cells(const Shape& shape, const Canvas& canvas);

}  // namespace flowbake
