// What a canvas that tiles asks of shapes, solves and sources. On any other canvas these add nothing.
#pragma once

#include "bake/field/shape.hpp"
#include "kernels/image/periodic.hpp"
#include "kernels/water.hpp"

namespace flowbake {

/// As coverage_of, but what crosses an edge comes in at the opposite one.
Plane wrapped_coverage_of(const Shape& shape, const Canvas& canvas);
/// The same, on other cells, which may reach into the neighbouring tiles.
Plane wrapped_coverage_of(const Shape& shape, const Canvas& canvas, const Canvas& work);

inline Edges edges_of(const Canvas& canvas) { return canvas.wrap ? Edges::kWrapped : Edges::kClosed; }

struct Seams {
  bool blended = false;       // the velocity jumped across an edge, and was evened out
  bool banks_differ = false;  // water on one edge faces land on the other
};

/// Makes the velocity of water that does not tile by itself meet across the edges.
Seams close_seams(Water& water);

}  // namespace flowbake
